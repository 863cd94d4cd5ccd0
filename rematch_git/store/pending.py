"""Sessions that have started and are not yet counted to their end. Hooks import this module."""

from __future__ import annotations

import json
import os
import zlib

from rematch_git.store.atomic import write_whole
from rematch_git.store.location import Location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Pending(TypedDict):
        format: int
        host: str
        session: str
        transcript: str | None
        top: str
        branch: str
        pid: int | None  # the host's process
        ended: bool


FORMAT = 1


def note(location: Location, session: Pending) -> None:
    write_whole(_path(location, session), json.dumps(session).encode())


def sessions(location: Location) -> list[tuple[Pending, float]]:
    """Return the pending sessions, oldest first, each with the time at which it was noted."""
    folder = os.path.join(location.data, "pending")
    names = os.listdir(folder) if os.path.isdir(folder) else []
    found = filter(None, (_read(os.path.join(folder, name)) for name in names if name.endswith(".json")))
    return sorted(found, key=lambda pair: pair[1])


def clear(location: Location, session: Pending) -> None:
    """Forget a session, unless a hook has noted it anew."""
    path = _path(location, session)
    if (found := _read(path)) and found[0] == session:
        os.unlink(path)


def _read(path: str) -> tuple[Pending, float] | None:
    try:
        with open(path, "rb") as file:
            session = json.load(file)
            return (session, os.fstat(file.fileno()).st_mtime) if session["format"] == FORMAT else None
    except (OSError, ValueError):
        return None


def _path(location: Location, session: Pending) -> str:
    name = (session["session"] or session["transcript"] or "").encode(errors="replace")
    return os.path.join(location.data, "pending", f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}.json")
