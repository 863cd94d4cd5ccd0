"""What the hosts' session stores have in common."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts.records import LINE_SUFFIXES


@dataclass(frozen=True, slots=True)
class Found:
    host: str
    source: str
    modified: float
    folder: str = ""  # where the session ran


# For each file that a search has opened: its stamp then, its host, and the folder that its session ran in.
# A session that moved has several, with NUL between them.
Origins = dict[str, tuple[str, str, str]]


class Search:
    """A search for the sessions that ran in some worktrees, and the stores that it could not read."""

    def __init__(self, tops: Sequence[Path], since: float, known: Origins | None = None) -> None:
        self.since = since
        self.problems: list[str] = []
        self.missing: dict[str, str] = {}
        self.origins: Origins = {}
        self.vanished: list[str] = []  # folders of sessions, which are gone and lay in no repository
        self._known = known or {}
        self.tops = {top.resolve() for top in tops}
        self._covered: dict[str, bool] = {}

    def covers(self, cwd: object) -> bool:
        if not isinstance(cwd, str) or "\0" in cwd or not os.path.isabs(cwd):
            return False
        if cwd not in self._covered:
            top = self._top_of(Path(os.path.realpath(cwd)))
            self._covered[cwd] = top is not None and _is_among(top, self.tops)
            if top is None and _is_absent(Path(cwd)):
                self.vanished.append(cwd)
        return self._covered[cwd]

    def _top_of(self, folder: Path) -> Path | None:
        """Return the top of the nearest repository.

        One inside ours, such as a submodule, has its own sessions.
        """
        outwards = (folder, *folder.parents)
        return next((top for top in outwards if top in self.tops or os.path.exists(top / ".git")), None)

    def stores(self, host: str, places: Iterable[Path]) -> list[Path]:
        """Those of a host's places that exist. If none does, the first is noted as missing."""
        wanted = list(dict.fromkeys(places))
        present = [place for place in wanted if not _is_absent(place)]
        if not present:
            self.missing[host] = str(wanted[0])
        return present

    def children(self, folder: Path) -> list[Path]:
        """What a folder holds. A host that is not installed has no folder, which is no problem."""
        try:
            return sorted(folder.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.problems.append(f"cannot list {folder}: {error.strerror}")
            return []

    def among(self, files: Iterable[Path], origin_of: Callable[[Path], tuple[str, str]]) -> Iterator[Found]:
        """The wanted transcripts among `files`. Only those that are recent enough, and new, are opened."""
        for file in files:
            try:
                if not file.name.endswith(LINE_SUFFIXES) or not file.is_file():
                    continue
                modified = file.stat().st_mtime
                if modified < self.since:
                    continue
                source, stamp = str(file), stamp_of([file])
                known = self.origins.get(source) or self._known.get(source)
                origin = known if known and known[0] == stamp else (stamp, *origin_of(file))
                _, host, folders = self.origins[source] = origin
                if folder := next(filter(self.covers, folders.split("\0")), None):
                    yield Found(host, source, modified, folder)
            except OSError as error:
                self.problems.append(f"cannot read {file}: {error.strerror}")
            except RematchError as error:
                self.problems.append(str(error))


def tops_for(cwd: str, tops: Sequence[str]) -> list[str]:
    """The folders that a session's paths are relative to, given the tops of a clone's worktrees.

    The session may know one of them by another name, through a link. If it ran in none, its folder serves.
    """
    if not os.path.isabs(cwd) and cwd[1:2] != ":":
        return list(tops)
    outwards = [cwd, *map(str, Path(cwd).parents)] if "\0" not in cwd else []
    top = next((folder for folder in outwards if _is_among(os.path.realpath(folder), tops)), cwd)
    return [*tops, top]


def _is_among(folder: Path | str, tops: Collection[Path | str]) -> bool:
    """On macOS, names that differ in case or in how an accent is spelled can mean the same folder."""
    if folder in tops:
        return True
    for top in tops:
        with suppress(OSError):
            if os.path.samefile(folder, top):
                return True
    return False


def _is_absent(place: Path) -> bool:
    """Whether a place surely does not exist.

    An unreadable one counts as present, so that reading it reports the error.
    """
    try:
        place.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def folder_from(variable: str, default: Path) -> Path:
    """The folder that an environment variable names, or else the default."""
    value = os.environ.get(variable)
    return Path(os.path.expanduser(value)).absolute() if value else default


def data_home() -> Path:
    return folder_from("XDG_DATA_HOME", Path.home() / ".local" / "share")


def stamp_of(files: Iterable[Path]) -> str:
    """Return a value that changes with the files.

    Sizes alone would not do, because omp rewrites lines in place.
    """
    states = [file.stat() for file in files]
    return f"{len(states)}:{sum(s.st_size for s in states)}:{sum(s.st_mtime_ns for s in states)}"
