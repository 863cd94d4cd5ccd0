"""Brings a ledger's tables up to date with the sidecars and the journal, reading only what changed.

For most entries, a row says only that they were loaded. To save space, each session points to a shared
*roster*, the list of trials in its row. The table `outcomes` holds only the results that say more.
"""

import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache
from itertools import islice

import msgspec

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import Problem
from rematch_git.entries.counters import Flag
from rematch_git.entries.rows import EvidenceRow, Observation, Row, decode_row, line_of, observe
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.journal import Journal
from rematch_git.store.location import COUNTERS
from rematch_git.store.trees import Tree, is_link

HIT = f"flags & {Flag.HIT:d}"
MATCHED = f"flags & {Flag.MATCHED:d} = {Flag.MATCHED:d}"
TROUBLED = f"{MATCHED} AND flags & {Flag.RECURRENCE | Flag.HARM:d}"
ONLY_LOADED = int(Flag.LOADED)
_JOURNAL = 0  # the source of the journal's rows; files are numbered from 1
_BATCH = 500
_TABLES = f"""
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS sources (source INTEGER PRIMARY KEY, path TEXT, stamp TEXT, problems BLOB);
CREATE INDEX IF NOT EXISTS bad_sources ON sources (path) WHERE problems IS NOT NULL;
CREATE TABLE IF NOT EXISTS rows (source INTEGER, session TEXT, evidence_for TEXT, packed BLOB);
CREATE INDEX IF NOT EXISTS rows_by_source ON rows (source);
CREATE INDEX IF NOT EXISTS rows_by_session ON rows (session);
CREATE INDEX IF NOT EXISTS evidence ON rows (evidence_for) WHERE evidence_for IS NOT NULL;
CREATE TABLE IF NOT EXISTS sessions (
    session TEXT PRIMARY KEY, at INTEGER, branch TEXT, family TEXT, model TEXT, inputs INTEGER, errors TEXT,
    roster TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sessions_by_time ON sessions (at);
CREATE TABLE IF NOT EXISTS rosters (roster TEXT, trial TEXT, PRIMARY KEY (roster, trial)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS outcomes (
    trial TEXT, session TEXT, flags INTEGER, PRIMARY KEY (trial, session)) WITHOUT ROWID;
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
        listing, fold = tree.listing(COUNTERS), _Fold(db)
        now = {"listing": short_hash("".join([*listing, *listing.values()]), 32)}
        if state.get("listing") != now["listing"]:
            fold.add(_read_sidecars(db, fold, tree, listing))
        if journal:
            now["journal"] = _read_journal(fold, journal, state.get("journal", "0 "))
        fold.finish()
        db.executemany("REPLACE INTO state VALUES (?, ?)", now.items() - state.items())


def unpack(packed: bytes) -> Row:
    return decode_row(zlib.decompress(packed))


def _read_sidecars(
    db: sqlite3.Connection, fold: "_Fold", tree: Tree, listing: dict[str, str]
) -> Iterator[tuple[int, Row]]:
    """Drops the files that are gone or changed, and yields the rows of the new ones, with their source."""
    new = {path: stamp for path, stamp in listing.items() if path.endswith(".jsonl") or is_link(stamp)}
    for source, path, stamp in db.execute("SELECT source, path, stamp FROM sources").fetchall():
        if new.get(path) == stamp:
            del new[path]
        else:
            fold.drop(source)
    for path, data in tree.read(new):
        rows, problems = ([], [data]) if isinstance(data, Problem) else parse_sidecar(data, path)
        noted = msgspec.json.encode(problems) if problems else None
        source = db.execute("INSERT INTO sources VALUES (NULL, ?, ?, ?)", (path, new[path], noted)).lastrowid
        assert source
        yield from ((source, row) for row in rows)


def _read_journal(fold: "_Fold", journal: Journal, cursor: str) -> str:
    """Read the journal's new rows, and return the new cursor.

    The cursor holds the number and reference of the last row read. If the journal lacks that row, it was
    replaced, and is read from the start.
    """
    number, _, ref = cursor.partition(" ")
    if ref and not journal.query("SELECT 1 FROM rows WHERE number = ? AND ref = ?", int(number), ref):
        fold.drop(_JOURNAL)
        number, cursor = "0", "0 "
    new = journal.query("SELECT number, ref, line FROM rows WHERE number > ? ORDER BY number", int(number))
    fold.add((_JOURNAL, decode_row(line)) for _, _, line in new)
    return f"{new[-1][0]} {new[-1][1]}" if new else cursor


class _Fold:
    """Updates the tables. When a session gains or loses a row, it is removed from them and counted again."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._shrunk: set[str] = set()  # sessions that lost a row
        self._rosters: dict[tuple[str, ...], str] = {}
        self._days: Counter[str] = Counter()
        # Changes to the tallies, by family, model and week, and then by trial and flags.
        self._moves: dict[tuple[str, str, str], Counter[tuple[str, int]]] = defaultdict(Counter)

    def drop(self, source: int) -> None:
        found = self._db.execute("SELECT session FROM rows WHERE source = ?", (source,))
        self._shrunk.update(session for (session,) in found)
        self._db.execute("DELETE FROM rows WHERE source = ?", (source,))
        self._db.execute("DELETE FROM sources WHERE source = ?", (source,))

    def add(self, rows: Iterator[tuple[int, Row]]) -> None:
        while batch := list(islice(rows, _BATCH)):
            self._count(list({row.session for _, row in batch}), [row for _, row in batch])
            self._db.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", [_stored(*pair) for pair in batch])

    def finish(self) -> None:
        shrunk = iter(self._shrunk)
        while batch := list(islice(shrunk, _BATCH)):
            self._count(batch, ())
        moves = [("", "day", day, 0, by) for day, by in self._days.items()]
        for place, part in self._moves.items():
            for axis, key in zip(("family", "model", "week"), place, strict=True):
                moves += [(trial, axis, key, flags, by) for (trial, flags), by in part.items() if by]
        self._db.executemany(
            "INSERT INTO tallies VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET sessions = sessions + excluded.sessions",
            moves,
        )

    def _count(self, sessions: list[str], coming: Iterable[Row]) -> None:
        """Count these sessions again, from their stored rows and from the new rows in `coming`."""
        chosen = f"WHERE session IN ({','.join('?' * len(sessions))})"
        self._forget(chosen, sessions)
        stored = self._db.execute(f"SELECT DISTINCT packed FROM rows {chosen}", sessions)
        rows = defaultdict(list)
        for row in (*(unpack(packed) for (packed,) in stored), *coming):
            rows[row.session].append(row)
        observed = list(filter(None, map(observe, rows.values())))
        self._db.executemany(
            "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [self._enter(seen) for seen in observed]
        )
        self._db.executemany(
            "INSERT INTO outcomes VALUES (?, ?, ?)",
            [
                (t, o.row.session, flags)
                for o in observed
                for t, flags in o.flags.items()
                if flags != ONLY_LOADED
            ],
        )

    def _forget(self, chosen: str, sessions: list[str]) -> None:
        db = self._db
        query = f"SELECT session, at, family, model, roster FROM sessions {chosen}"
        for session, at, family, model, roster in db.execute(query, sessions).fetchall():
            results = db.execute(
                f"SELECT rosters.trial, COALESCE(flags, {ONLY_LOADED}) FROM rosters "
                "LEFT JOIN outcomes ON outcomes.trial = rosters.trial AND session = ? WHERE roster = ?",
                (session, roster),
            ).fetchall()
            day, week = _day_and_week(at // 86_400)
            self._days[day] -= 1
            self._moves[family, model, week].subtract(results)
            gone = [(trial, session) for trial, flags in results if flags != ONLY_LOADED]
            db.executemany("DELETE FROM outcomes WHERE trial = ? AND session = ?", gone)
        db.execute(f"DELETE FROM sessions {chosen}", sessions)

    def _enter(self, seen: Observation) -> tuple[object, ...]:
        """Tallies a session, and returns its columns."""
        row, at = seen.row, int(seen.row.at.timestamp())
        model, (day, week) = row.model or f"{row.family}, name unknown", _day_and_week(at // 86_400)
        self._days[day] += 1
        self._moves[row.family, model, week].update(seen.flags.items())
        roster = self._roster(tuple(seen.flags))
        return row.session, at, row.branch, row.family, model, row.inputs, " ".join(row.errors), roster

    def _roster(self, trials: tuple[str, ...]) -> str:
        if trials not in self._rosters:
            name = self._rosters[trials] = short_hash(repr(trials), 16)
            self._db.executemany("INSERT OR IGNORE INTO rosters VALUES (?, ?)", [(name, t) for t in trials])
        return self._rosters[trials]


def _stored(source: int, row: Row) -> tuple[object, ...]:
    evidence_for = row.entry if isinstance(row, EvidenceRow) else None
    return source, row.session, evidence_for, zlib.compress(line_of(row), 1)


@cache
def _day_and_week(days_since_1970: int) -> tuple[str, str]:
    day = date(1970, 1, 1) + timedelta(days_since_1970)
    return day.isoformat(), (day - timedelta(day.weekday())).isoformat()
