"""The ledger is an SQLite index of all rows, summed into counters.

It is a cache, so deleting it loses nothing.
"""

import shutil
import sqlite3
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec

from rematch_git.base.problems import Problem
from rematch_git.base.times import day, from_epoch
from rematch_git.entries.counters import Counters, Flag, Outcome, Tally
from rematch_git.entries.rows import Observation, Row, line_of, observe, ref_of, session_of
from rematch_git.store.journal import Journal
from rematch_git.store.ledger_update import HIT, MATCHED, ONLY_LOADED, TROUBLED, unpack, update
from rematch_git.store.location import COUNTERS
from rematch_git.store.trees import RevisionTree, Tree

Axis = Literal["family", "model", "week"]
_NAME = "ledger-5"  # the number changes with the tables, and with how rows are folded into them
_REVISIONS_KEPT = 4
_DAY = 86_400  # seconds
_OUTCOME = "session, at, flags, branch, family, inputs"
_UNUSABLE = (OSError, sqlite3.Error, zlib.error)


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def tally(self, trial: str) -> Tally:
        total = Tally()
        for part in self.by("family", trial).values():
            total.update(part)
        return total

    def counters(self, trial: str) -> Counters:
        return self.tally(trial).counters

    def by(self, axis: Axis, trial: str) -> dict[str, Tally]:
        """Return the trial's tallies by family, model or week. A week's key is the date of its Monday."""
        tallies: dict[str, Tally] = defaultdict(Tally)
        query = (
            "SELECT key, flags, sessions FROM tallies WHERE trial = ? AND axis = ? AND sessions ORDER BY key"
        )
        for key, flags, sessions in self._db.execute(query, (trial, axis)):
            tallies[key][flags] = sessions
        return dict(tallies)

    def counters_by(self, axis: Axis, trial: str) -> dict[str, Counters]:
        return {key: tally.counters for key, tally in self.by(axis, trial).items() if tally.counters.matched}

    def counters_by_branch(self, trial: str) -> dict[str, Counters]:
        """Return the trial's counters by branch.

        Unlike the tallies, this query slows down as matched sessions add up.
        """
        sums = f"count(*), sum(flags & {Flag.RECURRENCE:d} > 0), sum(flags & {Flag.HARM:d} > 0)"
        query = (
            f"SELECT branch, {sums} FROM outcomes JOIN sessions USING (session) "
            f"WHERE trial = ? AND {MATCHED} GROUP BY branch ORDER BY branch"
        )
        return {branch: Counters(*found) for branch, *found in self._db.execute(query, (trial,))}

    def sessions_by_day(self) -> dict[str, int]:
        return dict(
            self._db.execute("SELECT key, sessions FROM tallies WHERE trial = '' AND sessions ORDER BY key")
        )

    def sessions_since(self, start: datetime) -> int:
        """Whole days come from the tallies, so this does not slow down as sessions add up."""
        midnight = (start.timestamp() // _DAY + 1) * _DAY
        query = (
            "SELECT (SELECT count(*) FROM sessions WHERE at >= ? AND at < ?) + "
            "(SELECT total(sessions) FROM tallies WHERE trial = '' AND key > ?)"
        )
        return int(self._db.execute(query, (start.timestamp(), midnight, day(start))).fetchone()[0])

    def hits(self, trial: str) -> list[Outcome]:
        """The sessions in which the predicate hit, in time order."""
        return self._outcomes(trial, HIT)

    def troubles(self, trial: str) -> list[Outcome]:
        """The matched sessions with recurrence or harm, in time order."""
        return self._outcomes(trial, TROUBLED)

    def outcomes(self, trial: str) -> list[Outcome]:
        """Return the sessions in which more happened to the entry than being loaded, in time order."""
        return self._outcomes(trial, "TRUE")

    def _outcomes(self, trial: str, condition: str) -> list[Outcome]:
        tables = "outcomes JOIN sessions USING (session)"
        query = f"SELECT {_OUTCOME} FROM {tables} WHERE trial = ? AND {condition} ORDER BY at, session"
        return [_outcome(*found) for found in self._db.execute(query, (trial,))]

    def first_from(self, start: datetime, trial: str) -> list[Outcome]:
        """Return the trial's outcome for the first session at or after `start`, as a list of one or none."""
        found = self.sessions_between(start, datetime.max.replace(tzinfo=UTC), trial)
        return [outcome for outcome, _ in islice(found, 1)]

    def sessions_between(self, start: datetime, end: datetime, trial: str) -> Iterator[tuple[Outcome, bool]]:
        """Yield the trial's outcome for each session in time order, and whether the session's row mentions
        the trial.
        """
        flags = (
            "COALESCE((SELECT flags FROM outcomes WHERE trial = ?3 AND session = s.session), "
            f"(SELECT {ONLY_LOADED} FROM rosters WHERE roster = s.roster AND trial = ?3))"
        )
        query = (
            f"SELECT session, at, {flags}, branch, family, inputs FROM sessions AS s "
            "WHERE at BETWEEN ?1 AND ?2 ORDER BY at, session"
        )
        with closing(self._db.execute(query, (start.timestamp(), end.timestamp(), trial))) as found:
            for session, at, result, *rest in found:
                yield _outcome(session, at, result or 0, *rest), result is not None

    def error_signatures(self, before: datetime, sessions: int) -> list[str]:
        """Return the error signatures of the latest sessions up to a time, newest first."""
        query = "SELECT errors FROM sessions WHERE at <= ? ORDER BY at DESC LIMIT ?"
        found = self._db.execute(query, (before.timestamp(), sessions))
        return [signature for (errors,) in found for signature in errors.split()]

    def rows_of(self, session: str) -> list[Row]:
        return self._rows("session = ?", session)

    def rows_named(self, refs: Collection[str]) -> dict[str, Row]:
        """Return the rows with these references, leaving out those that the ledger lacks."""
        rows = {ref_of(row): row for session in set(map(session_of, refs)) for row in self.rows_of(session)}
        return {ref: rows[ref] for ref in refs if ref in rows}

    def evidence_for(self, entry_id: str) -> list[Row]:
        return self._rows("evidence_for = ?", entry_id)

    def _rows(self, condition: str, value: str) -> list[Row]:
        found = self._db.execute(f"SELECT DISTINCT packed FROM rows WHERE {condition}", (value,))
        return sorted((unpack(packed) for (packed,) in found), key=line_of)

    def observation(self, session: str) -> Observation | None:
        return observe(self.rows_of(session))

    def sessions_named(self, start: str) -> list[str]:
        query = "SELECT session FROM sessions WHERE session >= ?1 AND session < ?1 || '~' LIMIT 10"
        return [session for (session,) in self._db.execute(query, (start,))]

    def problems(self) -> list[Problem]:
        found = self._db.execute("SELECT problems FROM sources WHERE problems IS NOT NULL ORDER BY path")
        return [problem for (noted,) in found for problem in msgspec.json.decode(noted, type=list[Problem])]


def working_ledger(cache: Path, key: str, tree: Tree, journal: Journal) -> Ledger:
    path = cache / f"{_NAME}-{key}.db"
    try:
        if not path.exists():
            _make_room(cache)
        return _updated(path, tree, journal)
    except _UNUSABLE:
        with suppress(OSError):
            path.unlink()  # it may be damaged; the next command builds a new one
        return _updated(":memory:", tree, journal)


def revision_ledger(cache: Path, tree: RevisionTree) -> Ledger:
    """Open the ledger of a revision.

    It is cached by the sidecars' tree, and a new one starts as a copy of the last.
    """
    sidecars = tree.object_at(COUNTERS)
    path = cache / f"{_NAME}-{sidecars}.revision"
    try:
        if sidecars and not path.exists():
            _build_revision(path, tree)
        db = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
        db.execute("SELECT * FROM state")
        return Ledger(db)
    except _UNUSABLE:
        with suppress(OSError):
            for damaged in cache.glob("*.revision") if sidecars else ():
                damaged.unlink()
        return _updated(":memory:", tree, None)


def _build_revision(path: Path, tree: RevisionTree) -> None:
    _make_room(path.parent)
    earlier = sorted(path.parent.glob(f"{_NAME}-*.revision"), key=lambda other: other.stat().st_mtime)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        if earlier:
            shutil.copyfile(earlier[-1], draft)
        with closing(sqlite3.connect(draft, isolation_level=None)) as db:
            update(db, tree, None)
        draft.replace(path)
    for old in earlier[: 1 - _REVISIONS_KEPT]:
        old.unlink(missing_ok=True)


def remove_ledgers(cache: Path) -> None:
    for path in cache.glob("ledger-*"):
        path.unlink(missing_ok=True)


def _make_room(cache: Path) -> None:
    """Create the cache folder, and remove other releases' ledgers, which may be large."""
    cache.mkdir(parents=True, exist_ok=True)
    for other in cache.glob("ledger-*"):
        if not other.name.startswith(f"{_NAME}-"):
            other.unlink(missing_ok=True)


def _updated(path: Path | str, tree: Tree, journal: Journal | None) -> Ledger:
    db = sqlite3.connect(path, timeout=120, isolation_level=None)
    update(db, tree, journal)
    return Ledger(db)


def _outcome(session: str, at: int, flags: int, branch: str, family: str, inputs: int) -> Outcome:
    return Outcome(session, from_epoch(at), Flag(flags), branch, family, inputs)
