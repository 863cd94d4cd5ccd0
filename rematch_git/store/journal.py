"""The journal: what this clone has counted and written, whichever branch is checked out.

It is written before the working tree, so whatever a crash or `git clean` takes can be written again.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from rematch_git.base.errors import RematchError
from rematch_git.entries.rows import PERSONAL, Row, line_of, ref_of
from rematch_git.store import clock
from rematch_git.store.atomic import write_whole
from rematch_git.store.formats.json_records import decode, masked_record
from rematch_git.store.location import keep_private

if TYPE_CHECKING:
    from rematch_git.sessions.digest import Digest

T = TypeVar("T")
PATIENCE = 120  # seconds to wait while another process has the journal locked
EMPTIED = ("clone", "emptied")  # a record of when the file was found cut to nothing
FORMAT = 3  # the tables are those of format 1; since format 3, the secrets in them are masked
_TABLES = """
CREATE TABLE IF NOT EXISTS rows (
    number INTEGER PRIMARY KEY AUTOINCREMENT, ref TEXT UNIQUE, branch TEXT, line BLOB, sidecar TEXT);
CREATE INDEX IF NOT EXISTS rows_by_sidecar ON rows (sidecar);
CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, kind TEXT, body BLOB, branch TEXT, written REAL, message TEXT, sealed INTEGER);
CREATE INDEX IF NOT EXISTS files_by_kind ON files (kind, sealed, path);
CREATE INDEX IF NOT EXISTS waiting_files ON files (written) WHERE NOT sealed;
CREATE TABLE IF NOT EXISTS digests (session TEXT PRIMARY KEY, at REAL, history INTEGER, body BLOB);
CREATE INDEX IF NOT EXISTS digests_by_time ON digests (at);
CREATE TABLE IF NOT EXISTS records (kind TEXT, key TEXT, body BLOB, PRIMARY KEY (kind, key));
"""


class FileKind(StrEnum):
    SIDECAR = "sidecar"
    DECISION = "decision"
    ENTRY = "entry"  # written in the background, so hidden from `git status` until it is committed
    CHANGE = "change"  # written by a user's command that did not commit; the file on disk counts


@dataclass(frozen=True, slots=True)
class OwnFile:
    """A file that this clone wrote for a commit."""

    path: str
    kind: FileKind
    body: bytes
    branch: str
    written: float
    message: str = ""  # for its commit
    sealed: bool = False  # Git was seen to hold it


class NewerJournalError(RematchError):
    pass


class Journal:
    def __init__(self, path: Path, patience: float = PATIENCE) -> None:
        self.path = path
        self._patience = patience

    @cached_property
    def _db(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        was_emptied = self._is_emptied()
        db = sqlite3.connect(self.path, timeout=self._patience, isolation_level=None)
        keep_private(self.path.parent, self.path)
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise NewerJournalError(f"{self.path} has format {found}, from a newer rematch; upgrade rematch")
        if not found:
            db.executescript(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version = {FORMAT}; COMMIT;")
        if was_emptied:
            db.execute(
                "REPLACE INTO records VALUES (?, ?, ?)", (*EMPTIED, str(clock.now().timestamp()).encode())
            )
            write_whole(self.path.with_name("changed"), os.urandom(8))
        return db

    def _is_emptied(self) -> bool:
        """Whether a used journal was cut to zero bytes, which SQLite would take for a new database."""
        return (
            self.path.is_file() and not self.path.stat().st_size and self.path.with_name("changed").exists()
        )

    def query(self, sql: str, *values: object) -> list[tuple]:  # type: ignore[type-arg]
        """Run a query.

        A missing journal gives no rows and is not created, so this works in a read-only checkout.
        """
        return self._db.execute(sql, values).fetchall() if self.path.exists() else []

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction. If one is already open, this one becomes part of it."""
        if self._db.in_transaction:
            yield self._db
            return
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield self._db

    def upgrade(self) -> None:
        """Mask the secrets that an earlier release stored.

        Errors are ignored, since the journal's next user reports them.
        """
        with suppress(sqlite3.Error, OSError, NewerJournalError, msgspec.DecodeError):
            if os.access(self.path, os.W_OK) and self.query("PRAGMA user_version")[0][0] < FORMAT:
                from rematch_git.store.old_secrets import mask_old_secrets

                with self.transaction() as db:
                    mask_old_secrets(db, self.path.parent)
                # The old text stays in free pages until the file is rebuilt. The format is raised after
                # that, so a run that is killed halfway is repeated.
                self._db.execute("VACUUM")
                self._db.execute(f"PRAGMA user_version = {FORMAT}")
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # if some tool has turned WAL on

    def stored_format(self) -> int:
        """Return the journal's format, or 0 if there is no journal yet."""
        return next((found for (found,) in self.query("PRAGMA user_version")), 0)

    def add_rows(self, rows: Iterable[Row]) -> None:
        with self.transaction() as db:
            # A row without a sidecar is given one. The empty name keeps a personal row from that.
            values = [(ref_of(r), r.branch, line_of(r), "" if r.branch == PERSONAL else None) for r in rows]
            db.executemany("INSERT OR IGNORE INTO rows VALUES (NULL, ?, ?, ?, ?)", values)

    def add_file(self, file: OwnFile) -> None:
        with self.transaction() as db:
            db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", astuple(file))

    def forget_file(self, path: str) -> None:
        with self.transaction() as db:
            db.execute("DELETE FROM files WHERE path = ?", (path,))

    def files(self, where: str = "TRUE", *values: object) -> list[OwnFile]:
        found = self.query(f"SELECT * FROM files WHERE {where} ORDER BY written, rowid", *values)
        return [
            OwnFile(path, FileKind(kind), body, branch, written, message, bool(sealed))
            for path, kind, body, branch, written, message, sealed in found
        ]

    def files_at(self, path: str) -> list[OwnFile]:
        """Return the file at this path as a list of one, or an empty list."""
        return self.files("path = ?", path)

    def add_digest(self, digest: "Digest", *, history: bool) -> None:
        """Store a digest.

        An imported one never replaces one that was counted live, or a more complete one.
        """
        with self.transaction() as db:
            known = self.digest(digest.session)
            if (
                known
                and history
                and (digest.or_better(known) is known or not self.is_history(digest.session))
            ):
                return
            values = (digest.session, digest.at.timestamp(), history, msgspec.json.encode(digest))
            db.execute("REPLACE INTO digests VALUES (?, ?, ?, ?)", values)

    def digest(self, session: str) -> "Digest | None":
        return next(iter(self._digests("WHERE session = ?", session)), None)

    def is_history(self, session: str) -> bool:
        return bool(self.query("SELECT 1 FROM digests WHERE session = ? AND history", session))

    def digests(self, *, history: bool | None = None, latest: int = -1) -> "list[Digest]":
        """Return digests, oldest first.

        `history` chooses imported or counted sessions, and None gives both.
        """
        clause = "WHERE ?1 IS NULL OR history = ?1 ORDER BY at DESC, rowid DESC LIMIT ?2"
        return self._digests(clause, history, latest)[::-1]

    def digest_count(self) -> int:
        return sum(count for (count,) in self.query("SELECT COUNT(*) FROM digests"))

    def stamp(self) -> str:
        """Return a value that changes when a row or a digest is added, or a digest grows."""
        sizes = "SELECT count(*), total(length(body)), (SELECT max(number) FROM rows) FROM digests"
        return str(self.query(sizes))

    def digests_named(self, start: str) -> "list[Digest]":
        """Return the digests whose session hash or id begins with `start`."""
        by_id = "instr(json_extract(CAST(body AS TEXT), '$.id'), ?1) = 1"
        return self._digests(f"WHERE instr(session, ?1) = 1 OR {by_id}", start)

    def digests_before(self, version: int) -> list[tuple[str, str]]:
        """The session and source of each digest that has an older format."""
        source, found = (f"json_extract(CAST(body AS TEXT), '$.{key}')" for key in ("source", "format"))
        return self.query(f"SELECT session, {source} FROM digests WHERE COALESCE({found}, 1) < ?", version)

    def _digests(self, clause: str, *values: object) -> "list[Digest]":
        from rematch_git.store.formats.digests import decode_digest

        return [decode_digest(body) for (body,) in self.query(f"SELECT body FROM digests {clause}", *values)]

    def put(self, kind: str, key: str, value: object) -> None:
        """Store any value that msgspec can encode. Changing its shape changes the journal's format."""
        body = masked_record(msgspec.json.encode(value))
        with self.transaction() as db:
            db.execute("REPLACE INTO records VALUES (?, ?, ?)", (kind, key, body))

    def get(self, kind: str, key: str, shape: type[T]) -> T | None:
        found = self.query("SELECT body FROM records WHERE kind = ? AND key = ?", kind, key)
        return decode(found[0][0], shape) if found else None

    def all(self, kind: str, shape: type[T]) -> dict[str, T]:
        """Return all records of a kind by key, in the order in which they were last stored."""
        found = self.query("SELECT key, body FROM records WHERE kind = ? ORDER BY rowid", kind)
        return {key: decode(body, shape) for key, body in found}

    def remove(self, kind: str, key: str) -> None:
        with self.transaction() as db:
            db.execute("DELETE FROM records WHERE kind = ? AND key = ?", (kind, key))


class NoJournal(Journal):
    """Stands in for a journal that cannot be used. Every query gives no rows."""

    def query(self, sql: str, *values: object) -> list[tuple]:  # type: ignore[type-arg]
        return []


def own_file(path: str, kind: FileKind, body: bytes, branch: str, message: str = "") -> OwnFile:
    return OwnFile(path, kind, body, branch, clock.now().timestamp(), message)
