"""The last audit, kept for as long as nothing that it was made from has changed."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from rematch_git import __version__
from rematch_git.core.hashes import short_hash
from rematch_git.core.rulebook.audited import Audit
from rematch_git.store.atomic import write_whole
from rematch_git.store.git import Git
from rematch_git.store.location import Location


class _Kept(msgspec.Struct):
    stamps: dict[str, str]
    audit: Audit


class AuditCache:
    def __init__(self, location: Location, git: Git) -> None:
        self._location = location
        self._git = git
        self._path = Path(location.cache, f"audit-{location.key}.json")

    def stamps(self, places: Iterable[str]) -> dict[str, str]:
        """Of these files and folders, the sessions, the history, and the names of all files."""
        names = self._git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        whole = f"{__version__} {self._git.ask('rev-parse', 'HEAD')} {short_hash(names, 16)}"
        own = (__file__, self._location.journal, os.path.join(self._location.common, "shallow"))
        return {place: _stamp(place) for place in (*own, *places) if place} | {"": whole}

    def read(self) -> Audit | None:
        with suppress(OSError, ValueError):
            kept = msgspec.json.decode(self._path.read_bytes(), type=_Kept)
            if kept.stamps == self.stamps(kept.stamps):
                return kept.audit
        return None

    def write(self, audit: Audit, stamps: dict[str, str]) -> None:
        with suppress(OSError, ValueError):  # a read-only checkout, or a name that is no UTF-8
            write_whole(self._path, msgspec.json.encode(_Kept(stamps, audit)))


def _stamp(place: str) -> str:
    try:
        state = os.stat(place)
    except OSError:
        return ""
    return f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
