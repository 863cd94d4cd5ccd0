"""OpenCode's SQLite store. It also holds credentials, so only the session tables can be read here."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from rematch_git.core.errors import RematchError
from rematch_git.core.session import Session
from rematch_git.hosts.opencode.messages import Header, Json, session_of
from rematch_git.hosts.records import MAX_LINE_BYTES, seconds

LOCK_SECONDS = 2.0

_TABLES = ("session", "message", "part", "family")
_FAMILY = """
    WITH RECURSIVE family(id) AS (
        SELECT id FROM session WHERE id = ?
        UNION SELECT session.id FROM session JOIN family ON session.parent_id = family.id
    )
"""
_SESSIONS = f"{_FAMILY} SELECT id, directory, parent_id, time_created FROM family JOIN session USING (id)"
_CHANGES = f"""{_FAMILY}
    SELECT count(*), total(time_updated) FROM (
        SELECT time_updated FROM session WHERE id IN family
        UNION ALL SELECT time_updated FROM message WHERE session_id IN family
        UNION ALL SELECT time_updated FROM part WHERE session_id IN family
    )
"""
_MAIN_SESSIONS = """
    SELECT id, directory,
        max(time_updated, ifnull((SELECT max(time_created) FROM message WHERE session_id = session.id), 0))
    FROM session WHERE parent_id IS NULL ORDER BY 3
"""
_MESSAGES = "SELECT id, CAST(data AS BLOB) FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"


def read(path: Path, session_id: str) -> Session:
    """The session with its subagents, which are sessions of their own."""
    with _opened(path) as store:
        sessions = [
            session_of(Header(str(name), str(cwd), parent, seconds(created)), _messages(store, name))
            for name, cwd, parent, created in store.execute(_SESSIONS, [session_id]).fetchall()
        ]
    if not sessions:
        raise RematchError(f"{path} has no session {session_id}; `opencode session list` shows the ids")
    sessions.sort(key=lambda session: session.id != session_id)
    notes = [f"{child.id}, {note}" for child in sessions[1:] for note in child.skipped]
    events = tuple(event for session in sessions for event in session.events)
    return replace(sessions[0], events=events, skipped=(*sessions[0].skipped, *notes))


def _messages(store: sqlite3.Connection, session_id: str) -> Iterator[tuple[Json, Iterator[Json]]]:
    for message_id, data in store.execute(_MESSAGES, [session_id]):
        yield data or b"", (part or b"" for (part,) in store.execute(_PARTS, [message_id]))


def stamp(path: Path, session_id: str) -> str | None:
    with _opened(path) as store:
        rows, times = store.execute(_CHANGES, [session_id]).fetchone()
    return f"{rows}:{times:.0f}" if rows else None


def main_sessions(path: Path) -> list[tuple[str, object, float]]:
    """The id, folder and time of last change of each session that is no subagent, oldest first."""
    with _opened(path) as store:
        return [(str(name), cwd, seconds(changed)) for name, cwd, changed in store.execute(_MAIN_SESSIONS)]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    address = f"{path.absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=LOCK_SECONDS)) as store:
            store.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_LINE_BYTES)
            store.set_authorizer(_only_session_tables)
            store.execute("BEGIN")  # one snapshot, though OpenCode may be writing
            yield store
    except sqlite3.Error as error:
        locked = "locked" in str(error)
        remedy = (
            "try again when OpenCode is idle" if locked else "give the output of `opencode export` instead"
        )
        raise RematchError(f"cannot read OpenCode's store {path}: {error}; {remedy}") from error


def _only_session_tables(action: int, table: str | None, *_: str | None) -> int:
    return (
        sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_READ and table not in _TABLES else sqlite3.SQLITE_OK
    )
