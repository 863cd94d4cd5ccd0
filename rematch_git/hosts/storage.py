"""The two ways in which hosts keep sessions. A host's `transcript` module names its own as `STORAGE`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rematch_git.hosts.stores import Found, Search
from rematch_git.sessions.session import Session


@dataclass(frozen=True, slots=True)
class LineFiles:
    """A file of JSON Lines for each session."""

    recognises: Callable[[dict[str, Any], Path], bool]  # given one of a file's first records
    read: Callable[[Path], Session]
    discover: Callable[[Search], Iterator[Found]]
    # The source of a session, by its id. Needed where a hook's payload may name no transcript.
    locate: Callable[[str], str | None] = lambda session_id: None
    # Lists other files that change with the session. It may be called with another host's file.
    companions: Callable[[Path], list[Path]] = lambda path: []
    # Given a file's first bytes, whether it holds the host's records in a form other than JSON Lines.
    owns_list: Callable[[bytes], bool] = lambda start: False


@dataclass(frozen=True, slots=True)
class Database:
    """One file for all sessions, each of which has the source `<path>#<session id>`, and exports from it."""

    owns: Callable[[bytes], bool]  # given a file's first bytes
    read: Callable[[Path, bytes, str], Session]  # given those too, and the id, if there is one
    discover: Callable[[Search], Iterator[Found]]
    locate: Callable[[str], str | None]
    stamp: Callable[[Path, str], str | None]
    session_ids: Callable[[Path], list[str]]
    read_since: Callable[[str, int], Session]  # a source's messages from after a millisecond since the epoch
