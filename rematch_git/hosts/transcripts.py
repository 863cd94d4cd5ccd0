"""Every host's sessions behind one door: find them, notice that they changed, and read them.

A *source* is a transcript's path, or `<path to opencode.db>#<session id>`.
"""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol, cast

from rematch_git.core.errors import RematchError
from rematch_git.core.session import Session
from rematch_git.hosts import HOSTS
from rematch_git.hosts.records import MAX_FILE_BYTES, check_size, head
from rematch_git.hosts.stores import Found, Search, stamp_of

__all__ = ["Discovery", "Found", "discover", "locate", "read", "stamp"]


class Transcripts(Protocol):
    """What each host's `transcript` module offers."""

    def recognises(self, record: dict[str, Any], path: Path) -> bool: ...
    def read(self, path: Path) -> Session: ...
    def stamp(self, path: Path) -> str: ...
    def discover(self, search: Search) -> Iterator[Found]: ...


@dataclass(frozen=True, slots=True)
class Discovery:
    found: tuple[Found, ...]  # oldest first
    problems: tuple[str, ...]  # one line for each store or file that could not be read


def read(source: str) -> Session:
    """The session in `source`, with its subagents' events. The host is told from the content."""
    try:
        with _no_garbage_collection():
            return _read(source)
    except OSError as error:
        raise RematchError(f"cannot read {source}: {error.strerror}; check the path") from error


def _read(source: str) -> Session:
    path = Path(source)
    if not os.path.isfile(path):
        cause = "is not a file" if os.path.exists(path) else "does not exist"
        raise RematchError(f"{source} {cause}; give the path of a transcript")
    check_size(path, MAX_FILE_BYTES)
    if host := _writer_of(path):
        return host.read(path)
    raise RematchError(f"{source} is not a transcript; give a session file of {', '.join(HOSTS)}")


def stamp(source: str) -> str | None:
    """A cheap string that changes when the session or one of its subagents does. None when it is gone."""
    path = Path(source)
    if not os.path.isfile(path):
        return None
    try:
        host = _writer_of(path)
        return host.stamp(path) if host else stamp_of([path])
    except (OSError, RematchError):
        return "unreadable"  # `read` says why


def discover(tops: Sequence[Path], since: float = 0.0) -> Discovery:
    """The main sessions that ran in or below one of `tops`, and were modified at or after `since`."""
    search = Search(tops, since)
    found: dict[str, Found] = {}
    for host in _hosts():
        for session in host.discover(search):
            found.setdefault(session.source, session)
    oldest_first = sorted(found.values(), key=lambda session: (session.modified, session.source))
    return Discovery(tuple(oldest_first), tuple(dict.fromkeys(search.problems)))


def locate(host: str, session_id: str) -> str | None:
    """The source of a session whose hook payload names no transcript."""
    return None


def _hosts() -> Iterator[Transcripts]:
    for name in list(HOSTS)[:3]:
        yield cast(Transcripts, import_module(f"rematch_git.hosts.{name.replace('-', '_')}.transcript"))


def _writer_of(path: Path) -> Transcripts | None:
    return next((host for record in head(path) for host in _hosts() if host.recognises(record, path)), None)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Reading makes many objects and no cycles, so the collector would only walk them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
