"""OpenCode's sessions: the file that `opencode export` prints, and the rows of its database."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from rematch_git.base.errors import RematchError
from rematch_git.hosts.opencode import database, messages_v2
from rematch_git.hosts.opencode.messages import Header, Time, session_of
from rematch_git.hosts.records import MEGABYTE, check_size, decode, seconds
from rematch_git.hosts.storage import Database
from rematch_git.hosts.stores import Found, Search, data_home
from rematch_git.sessions.session import Session

MAX_EXPORT_BYTES = 256 * MEGABYTE  # an export is one JSON value, so all of it is in memory at once

_DATABASE = b"SQLite format 3\0"
_EXPORT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:Exporting session: \S+)?\s*"
    rb'(?=\{\s*"(?:info|messages)"\s*:.*"(?:ses_|(?:projectID|sessionID|directory)"\s*:))',
    re.DOTALL,
)
_ID = re.compile(r"ses_\w+")


class _Location(Struct):
    directory: str = ""


class _Info(Struct):
    id: str
    directory: str = ""
    version: str | None = None
    location: _Location | None = None  # version 2
    parent: str | None = field(default=None, name="parentID")
    time: Time = field(default_factory=Time)


class _Message(Struct, gc=False):
    info: Raw = Raw()
    parts: list[Raw] = field(default_factory=list)


class _Export(Struct):
    info: _Info
    messages: list[Raw]


_MESSAGE = Decoder(_Message)


def owns(start: bytes) -> bool:
    """Whether a file that starts with these bytes is an export or a database."""
    return start.startswith(_DATABASE) or _EXPORT.match(start) is not None


def read(path: Path, start: bytes, session_id: str) -> Session:
    if export := _EXPORT.match(start):
        return _read_export(path, export.end())
    if session_id:
        return database.read(path, session_id)
    latest = "".join(f", such as {path}#{name}" for name, _, _ in database.main_sessions(path)[-1:])
    raise RematchError(f"{path} holds all of OpenCode's sessions; add # and the id of one{latest}")


def _read_export(path: Path, offset: int) -> Session:
    check_size(path, MAX_EXPORT_BYTES)
    with path.open("rb", buffering=0) as file:
        file.seek(offset)
        export = decode(Decoder(_Export), file.read())
    if export is None:
        raise RematchError(f"{path} is not a whole OpenCode export; export the session to a file again")
    info = export.info
    created = seconds(info.time.created)
    # Tools that publish transcripts take an id for a secret, and give all sessions the same word instead.
    is_redacted = "redacted" in info.id.lower() or not _ID.fullmatch(info.id)
    name = f"{info.id}-{created * 1000:.0f}" if is_redacted else info.id
    header = Header(name, (info.location or info).directory, info.parent, created, info.version or "")
    if info.location:
        return messages_v2.session_of(header, (("", message) for message in export.messages))
    stored = (decode(_MESSAGE, message) or _Message() for message in export.messages)
    return session_of(header, ((message.info, message.parts) for message in stored))


def discover(search: Search) -> Iterator[Found]:
    for path in _databases(search):
        try:
            sessions = database.main_sessions(path)
        except RematchError as error:
            search.problems.append(str(error))
            continue
        for name, cwd, modified in sessions:
            if modified >= search.since and search.covers(cwd):
                yield Found("opencode", f"{path}#{name}", modified, str(cwd))


def locate(session_id: str) -> str | None:
    busy = None
    for path in _databases(Search([], 0.0)):
        try:
            if database.stamp(path, session_id):
                return f"{path}#{session_id}"
        except RematchError:
            busy = busy or f"{path}#{session_id}"  # reading it will say what is wrong
    return busy


def _databases(search: Search) -> list[Path]:
    """Find the databases, of which each release channel has one.

    OPENCODE_DB is a path, or a name in the data folder.
    """
    folder = data_home() / "opencode"
    usual = [file for file in search.children(folder) if file.match("opencode*.db")]
    chosen = os.environ.get("OPENCODE_DB") or "opencode.db"
    return search.stores("opencode", [folder / chosen, *usual])


def _session_ids(path: Path) -> list[str]:
    return [name for name, _, _ in database.main_sessions(path)]


def _read_since(source: str, since: int) -> Session:
    if os.path.isfile(source):
        with open(source, "rb") as file:
            return read(Path(source), file.read(4096), "")
    path, _, session_id = source.rpartition("#")
    return database.read(Path(path), session_id, since)


STORAGE = Database(owns, read, discover, locate, database.stamp, _session_ids, _read_since)
