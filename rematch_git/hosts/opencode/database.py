"""OpenCode's SQLite store. It also holds credentials, so only the session tables can be read here.

Versions 1 and 2 share the file, each with tables of its own. Version 2 copies the sessions of version 1 under
their ids, and either may go on with one. So a session is read from where it has the latest message.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts.opencode import messages, messages_v2
from rematch_git.hosts.opencode.messages import Header
from rematch_git.hosts.records import MAX_LINE_BYTES, seconds
from rematch_git.hosts.thread import joined
from rematch_git.sessions.session import Session

LOCK_SECONDS = 2.0

_SINCE = "session_id = ?1 AND (?2 = 0 OR time_created > ?2)"
_MESSAGES = f"SELECT id, CAST(data AS BLOB) FROM message WHERE {_SINCE} ORDER BY time_created, id"
_PARTS = "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
_MESSAGES_V2 = f"SELECT type, CAST(data AS BLOB) FROM session_message WHERE {_SINCE} ORDER BY seq"


def _read_v1(store: sqlite3.Connection, header: Header, since: int) -> Session:
    stored = (
        (data or b"", (part or b"" for (part,) in store.execute(_PARTS, [message_id])))
        for message_id, data in store.execute(_MESSAGES, [header.id, since])
    )
    return messages.session_of(header, stored)


def _read_v2(store: sqlite3.Connection, header: Header, since: int) -> Session:
    stored = ((str(kind), data or b"") for kind, data in store.execute(_MESSAGES_V2, [header.id, since]))
    return messages_v2.session_of(header, stored)


@dataclass(frozen=True)
class _Version:
    sessions: str
    contents: tuple[str, ...]  # the table of messages first
    read: Callable[[sqlite3.Connection, Header, int], Session]

    @property
    def family(self) -> str:
        return f"""WITH RECURSIVE family(id) AS (
            SELECT id FROM {self.sessions} WHERE id = ?
            UNION SELECT child.id FROM {self.sessions} child JOIN family ON child.parent_id = family.id
        )"""

    @property
    def latest(self) -> str:
        """The time of the last message of the session `s`."""
        return f"ifnull((SELECT max(time_created) FROM {self.contents[0]} WHERE session_id = s.id), 0)"


_VERSIONS = (
    _Version("session", ("message", "part"), _read_v1),
    _Version("session_v2", ("session_message",), _read_v2),
)
_TABLES = {"sqlite_master", "family"} | {name for v in _VERSIONS for name in (v.sessions, *v.contents)}


def read(path: Path, session_id: str, since: int = 0) -> Session:
    """The session with its subagents, which are sessions of their own. `since` is in milliseconds."""
    with _opened(path) as store:
        if not (version := _version_of(store, session_id)):
            raise RematchError(f"{path} has no session {session_id}; `opencode session list` shows the ids")
        names = [each[0] for each in store.execute(f"SELECT * FROM {version.sessions} LIMIT 0").description]
        columns = f"id, directory, parent_id, time_created, {'version' if 'version' in names else 'NULL'}"
        query = f"{version.family} SELECT {columns} FROM family JOIN {version.sessions} USING (id)"
        sessions = [
            version.read(
                store, Header(str(name), str(cwd), parent, seconds(created), str(release or "")), since
            )
            for name, cwd, parent, created, release in store.execute(query, [session_id]).fetchall()
        ]
    sessions.sort(key=lambda session: session.id != session_id)
    return joined(sessions[0], ((child.id, child) for child in sessions[1:]))


def stamp(path: Path, session_id: str) -> str | None:
    with _opened(path) as store:
        if not (version := _version_of(store, session_id)):
            return None
        changes = [f"SELECT time_updated FROM {version.sessions} WHERE id IN family"]
        changes += (
            f"SELECT time_updated FROM {name} WHERE session_id IN family" for name in version.contents
        )
        query = f"{version.family} SELECT count(*), total(time_updated) FROM ({' UNION ALL '.join(changes)})"
        rows, times = store.execute(query, [session_id]).fetchone()
    return f"{rows}:{times:.0f}"


def main_sessions(path: Path) -> list[tuple[str, object, float]]:
    """The id, folder and time of last change of each session that is no subagent, oldest first."""
    with _opened(path) as store:
        each = (
            f"SELECT id, directory, max(time_updated, {version.latest}) AS changed "
            f"FROM {version.sessions} s WHERE parent_id IS NULL"
            for version in _versions_in(store)
        )
        query = f"SELECT id, directory, max(changed) FROM ({' UNION ALL '.join(each)}) GROUP BY id ORDER BY 3"
        return [(str(name), cwd, seconds(changed)) for name, cwd, changed in store.execute(query)]


def _versions_in(store: sqlite3.Connection) -> list[_Version]:
    """Return the versions whose tables exist.

    If there are none, assume version 1, whose queries name what is missing.
    """
    tables = {name for (name,) in store.execute("SELECT name FROM sqlite_master")}
    return [version for version in _VERSIONS if version.sessions in tables] or [_VERSIONS[0]]


def _version_of(store: sqlite3.Connection, session_id: str) -> _Version | None:
    """Return the version that has the session's latest message.

    If the copies are equal, version 1 is used.
    """
    times = {
        version: seconds(time)
        for version in _versions_in(store)
        for (time,) in store.execute(
            f"SELECT {version.latest} FROM {version.sessions} s WHERE id = ?", [session_id]
        )
    }
    return max(times, key=times.__getitem__, default=None)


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
        remedy = "try again when OpenCode is idle" if locked else "give an export of the session instead"
        raise RematchError(f"cannot read OpenCode's store {path}: {error}; {remedy}") from error


def _only_session_tables(action: int, table: str | None, *_: str | None) -> int:
    return (
        sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_READ and table not in _TABLES else sqlite3.SQLITE_OK
    )
