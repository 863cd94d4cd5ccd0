"""One interface to every host's sessions: find them, notice that they changed, and read them.

A *source* is a transcript's path, or `<path to a host's database>#<session id>`.
"""

import gc
import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, all_hosts, host_named
from rematch_git.hosts.records import COMPRESSED, MAX_FILE_BYTES, check_size, head
from rematch_git.hosts.storage import Database, LineFiles
from rematch_git.hosts.stores import Found, Origins, Search, stamp_of
from rematch_git.sessions.session import Session

_STORAGES = [host.transcripts for host in all_hosts()]
_LINE_FILES = [storage for storage in _STORAGES if isinstance(storage, LineFiles)]
_DATABASES = [storage for storage in _STORAGES if isinstance(storage, Database)]


@dataclass(frozen=True, slots=True)
class Discovery:
    found: tuple[Found, ...]  # oldest first
    problems: tuple[str, ...]  # one line for each store or file that could not be read
    missing: dict[str, str]  # the hosts that have no store, and where it would be
    origins: Origins  # give it to the next search as `known`, which then opens no unchanged file
    vanished: tuple[str, ...] = ()  # folders that are gone, in which other sessions ran


def read(source: str) -> Session:
    """The session in `source`, with its subagents' events. The host is told from the content."""
    try:
        with no_garbage_collection():
            return _read(source)
    except OSError as error:
        raise RematchError(f"cannot read {source}: {error.strerror}; check the path") from error


def _read(source: str) -> Session:
    path, session_id = _split(source)
    if not os.path.isfile(path):
        cause = "is not a file" if os.path.exists(path) else "does not exist"
        raise RematchError(f"{source} {cause}; give the path of a transcript")
    start = _start_of(path)
    if database := _owner_of(start):
        return database.read(path, start, session_id)
    check_size(path, MAX_FILE_BYTES)
    if host := _writer_of(path):
        return host.read(path)
    if not start.strip():  # as when a headless agent fails at its start
        raise RematchError(f"{source} is empty; check that the agent ran, and wrote its output there")
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise RematchError(f"{source} is in UTF-16, which no host writes; save it as UTF-8")
    raise RematchError(f"{source} is not a transcript; give a session file of {', '.join(HOSTS)}")


def stamp(source: str) -> str | None:
    """A string that changes with the session and its subagents, got without reading it. None when gone."""
    path, session_id = _split(source)
    if not os.path.isfile(path):
        return None
    try:
        if session_id:
            return next(filter(None, (database.stamp(path, session_id) for database in _DATABASES)), None)
        companions = [file for storage in _LINE_FILES for file in storage.companions(path)]
        # The subagents of omp and Claude Code are in a folder that is named like their parent's file.
        return stamp_of([path, *companions, *path.with_suffix("").rglob("*.jsonl")])
    except (OSError, RematchError):
        return "unreadable"  # `read` says why


def discover(tops: Sequence[Path], since: float = 0.0, known: Origins | None = None) -> Discovery:
    """The main sessions that ran in or below one of `tops`, and were modified at or after `since`."""
    search = Search(tops, since, known)
    found: dict[str, Found] = {}
    for storage in _STORAGES:
        for session in storage.discover(search):
            found.setdefault(session.source, session)
    oldest_first = sorted(found.values(), key=lambda session: (session.modified, session.source))
    problems = tuple(dict.fromkeys(search.problems))
    return Discovery(tuple(oldest_first), problems, search.missing, search.origins, tuple(search.vanished))


def locate(host: str, session_id: str) -> str | None:
    """The source of a session whose hook payload names no transcript."""
    return host_named(host).transcripts.locate(session_id) if host in HOSTS else None


def sources_in(path: Path) -> list[str]:
    """What a file that the user names stands for: itself, or each session in a host's database."""
    if path.suffix != ".db" or not path.is_file():
        return [str(path)]
    return [f"{path}#{name}" for database in _DATABASES for name in database.session_ids(path)]


def is_named_after_a_host(path: Path) -> bool:
    return any(isinstance(host.transcripts, Database) and host.name in path.name for host in all_hosts())


def is_foreign(source: str) -> bool:
    """Whether a file can be read, and was written by no host."""
    path, _ = _split(source)
    try:
        return _owner_of(_start_of(path)) is None and _writer_of(path) is None
    except (OSError, RematchError):
        return False


def _split(source: str) -> tuple[Path, str]:
    file, _, session_id = source.rpartition("#")
    if session_id and os.path.isfile(file) and not os.path.exists(source):
        return Path(file), session_id
    # Codex may have compressed it since a hook or the journal took its name.
    if not os.path.exists(source) and os.path.isfile(source + COMPRESSED):
        return Path(source + COMPRESSED), ""
    return Path(source), ""


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def _owner_of(start: bytes) -> Database | None:
    return next((database for database in _DATABASES if database.owns(start)), None)


def _writer_of(path: Path) -> LineFiles | None:
    start = _start_of(path)
    if owner := next((host for host in _LINE_FILES if host.owns_list(start)), None):
        return owner
    writers = (host for record in head(path) for host in _LINE_FILES if host.recognises(record, path))
    return next(writers, None)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector.

    Reading makes many objects and no cycles, so collecting would only waste time.
    """
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if gc.get_count()[0] > gc.get_threshold()[0]:
                # This moves the new objects to the oldest generation. Else they would all be searched now.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
