"""Brings a ledger's tables up to date with the sidecars and the journal, folding only what changed."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache
from itertools import islice

import msgspec

from rematch_git.core.counters import Flag
from rematch_git.core.hashes import short_hash
from rematch_git.core.problems import Problem
from rematch_git.core.rows import EvidenceRow, Observation, Row, decode_row, line_of, observe
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.journal import Journal
from rematch_git.store.location import COUNTERS
from rematch_git.store.trees import Tree, is_link

HIT = f"flags & {Flag.HIT:d}"
TROUBLED = f"flags & {Flag.MATCHED:d} = {Flag.MATCHED:d} AND flags & {Flag.RECURRENCE | Flag.HARM:d}"
LONGEST_LENGTH = 10
Moves = dict[tuple[str, str], Counter[tuple[str, int]]]  # by axis and key, then by trial and flags
_ONLY_LOADED = int(Flag.LOADED)  # most outcomes are this, and only the tallies need them
_JOURNAL = ""  # the source of the journal's rows; no file has this path
_TABLES = f"""
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS sources (path TEXT PRIMARY KEY, stamp TEXT, problems BLOB);
CREATE INDEX IF NOT EXISTS bad_sources ON sources (path) WHERE problems IS NOT NULL;
CREATE TABLE IF NOT EXISTS rows (source TEXT, session TEXT, evidence_for TEXT, line BLOB);
CREATE INDEX IF NOT EXISTS rows_by_source ON rows (source);
CREATE INDEX IF NOT EXISTS rows_by_session ON rows (session);
CREATE INDEX IF NOT EXISTS evidence ON rows (evidence_for) WHERE evidence_for IS NOT NULL;
CREATE TABLE IF NOT EXISTS sessions (
    session TEXT PRIMARY KEY, at INTEGER, branch TEXT, family TEXT, inputs INTEGER, errors TEXT, trials BLOB,
    model TEXT);
CREATE INDEX IF NOT EXISTS sessions_by_time ON sessions (at);
CREATE INDEX IF NOT EXISTS sessions_by_branch ON sessions (branch, at);
CREATE TABLE IF NOT EXISTS outcomes (
    session TEXT, trial TEXT, flags INTEGER, PRIMARY KEY (session, trial)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS hits ON outcomes (trial) WHERE {HIT};
CREATE INDEX IF NOT EXISTS troubles ON outcomes (trial) WHERE {TROUBLED};
CREATE TABLE IF NOT EXISTS tallies (
    trial TEXT, axis TEXT, key TEXT, flags INTEGER, sessions INTEGER,
    PRIMARY KEY (trial, axis, key, flags)) WITHOUT ROWID;
"""


def update(db: sqlite3.Connection, tree: Tree, journal: Journal | None) -> None:
    db.executescript(f"PRAGMA synchronous = OFF; PRAGMA cache_size = -64000; {_TABLES}")
    db.execute("BEGIN IMMEDIATE")
    with db:
        state = dict(db.execute("SELECT * FROM state"))
        listing = tree.listing(COUNTERS)
        now = {"listing": short_hash("".join([*listing, *listing.values()]), 32)}
        changed = _read_sidecars(db, tree, listing) if state.get("listing") != now["listing"] else set()
        if journal:
            now["journal"] = _read_journal(db, journal, state.get("journal", "0 "), changed)
        _fold(db, iter(sorted(changed)))
        db.executemany("REPLACE INTO state VALUES (?, ?)", now.items() - state.items())


def _read_sidecars(db: sqlite3.Connection, tree: Tree, listing: dict[str, str]) -> set[str]:
    """Returns the sessions whose rows changed."""
    known = dict(db.execute("SELECT path, stamp FROM sources"))
    changed = set()
    for path in [path for path, stamp in known.items() if listing.get(path) != stamp]:
        changed |= _drop(db, path)
    new = {path: stamp for path, stamp in listing.items() if known.get(path) != stamp}
    for path, data in tree.read(
        {p: stamp for p, stamp in new.items() if p.endswith(".jsonl") or is_link(stamp)}
    ):
        rows, problems = ([], [data]) if isinstance(data, Problem) else parse_sidecar(data, path)
        noted = msgspec.json.encode(problems) if problems else None
        db.execute("INSERT INTO sources VALUES (?, ?, ?)", (path, listing[path], noted))
        changed |= _add(db, path, rows)
    return changed


def _read_journal(db: sqlite3.Connection, journal: Journal, cursor: str, changed: set[str]) -> str:
    """The cursor is the number and name of the last row read, which shows when the journal was replaced."""
    number, _, ref = cursor.partition(" ")
    if ref and not journal.query("SELECT 1 FROM rows WHERE number = ? AND ref = ?", int(number), ref):
        changed |= _drop(db, _JOURNAL)
        number, cursor = "0", "0 "
    new = journal.query("SELECT number, ref, line FROM rows WHERE number > ? ORDER BY number", int(number))
    changed |= _add(db, _JOURNAL, [decode_row(line) for _, _, line in new])
    return f"{new[-1][0]} {new[-1][1]}" if new else cursor


def _add(db: sqlite3.Connection, source: str, rows: list[Row]) -> set[str]:
    values = [(source, r.session, r.entry if isinstance(r, EvidenceRow) else None, line_of(r)) for r in rows]
    db.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", values)
    return {row.session for row in rows}


def _drop(db: sqlite3.Connection, source: str) -> set[str]:
    sessions = {session for (session,) in db.execute("SELECT session FROM rows WHERE source = ?", (source,))}
    db.execute("DELETE FROM rows WHERE source = ?", (source,))
    db.execute("DELETE FROM sources WHERE path = ?", (source,))
    return sessions


def _fold(db: sqlite3.Connection, sessions: Iterator[str]) -> None:
    moved: Moves = defaultdict(Counter)
    while batch := list(islice(sessions, 500)):
        chosen = f"WHERE session IN ({','.join('?' * len(batch))})"
        _tally(db, chosen, batch, moved, Counter.subtract)
        db.execute(f"DELETE FROM sessions {chosen}", batch)
        db.execute(f"DELETE FROM outcomes {chosen}", batch)
        rows = defaultdict(list)
        for session, line in db.execute(f"SELECT DISTINCT session, line FROM rows {chosen}", batch):
            rows[session].append(decode_row(line))
        observed = list(filter(None, map(observe, rows.values())))
        db.executemany("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(_columns, observed))
        db.executemany(
            "INSERT INTO outcomes VALUES (?, ?, ?)",
            [(o.row.session, *pair) for o in observed for pair in o.flags.items() if pair[1] != _ONLY_LOADED],
        )
        _tally(db, chosen, batch, moved, Counter.update)
    db.executemany(
        "INSERT INTO tallies VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET sessions = sessions + excluded.sessions",
        [(trial, *place, flags, by) for place, part in moved.items() for (trial, flags), by in part.items()],
    )


def _columns(seen: Observation) -> tuple[object, ...]:
    row, flags = seen.row, msgspec.msgpack.encode(seen.flags)
    return (
        row.session,
        int(row.at.timestamp()),
        row.branch,
        row.family,
        row.inputs,
        " ".join(row.errors),
        flags,
        row.model or f"{row.family}, name unknown",
    )


def _tally(
    db: sqlite3.Connection, chosen: str, batch: list[str], moved: Moves, apply: Callable[..., None]
) -> None:
    query = f"SELECT date(at, 'unixepoch'), family, model, branch, inputs, trials FROM sessions {chosen}"
    for day, family, model, branch, inputs, flags in db.execute(query, batch):
        apply(moved["day", day], [("", 0)])
        pairs = list(msgspec.msgpack.decode(flags).items())
        length = str(min(inputs, LONGEST_LENGTH))
        keys = {"family": family, "model": model, "branch": branch, "week": _monday(day), "length": length}
        for place in keys.items():
            apply(moved[place], pairs)


@cache
def _monday(day: str) -> str:
    moment = date.fromisoformat(day)
    return (moment - timedelta(days=moment.weekday())).isoformat()
