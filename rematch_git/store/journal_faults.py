"""What to tell the user when the journal cannot be used."""

import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec

from rematch_git.store.journal import NewerJournalError
from rematch_git.store.ledger import remove_ledgers
from rematch_git.store.location import Location

FAULTS = (sqlite3.DatabaseError, NewerJournalError, msgspec.DecodeError)
_NAME = ".git/rematch/journal.db"


def diagnose(location: Location, error: Exception) -> str | None:
    """Return the cause of a database error and its remedy.

    If only a cached ledger was damaged, remove it and return None.

    SQLite does not say which database failed, and telling the user to discard a sound journal would lose
    sessions.
    """
    if isinstance(error, NewerJournalError):
        return f"{_NAME} was written by a newer rematch; upgrade rematch"
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return f"{_NAME} was locked by another program; close that if it is still running"
    if isinstance(error, sqlite3.OperationalError):
        return f"cannot use {_NAME}: {error}; nothing is lost, so check its permissions and the disk space"
    if isinstance(error, sqlite3.Error) and _is_sound(location.journal):
        remove_ledgers(Path(location.cache))
        return None
    return f"the journal is damaged; move {_NAME} away (entries, decisions and counters stay in their files)"


def is_fault(error: Exception) -> bool:
    """Whether the error means that the database is unusable. Other SQLite errors are bugs in our own SQL."""
    return type(error) in (sqlite3.DatabaseError, sqlite3.OperationalError, NewerJournalError)


def _is_sound(path: str) -> bool:
    if not Path(path).exists():
        return True
    try:
        with closing(sqlite3.connect(path)) as db:
            return db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.Error:
        return False
