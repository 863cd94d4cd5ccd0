"""What the hosts' session stores have in common."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rematch_git.core.errors import RematchError


@dataclass(frozen=True, slots=True)
class Found:
    host: str
    source: str
    modified: float


class Search:
    """A search for the sessions that ran in some worktrees, and the stores that it could not read."""

    def __init__(self, tops: Sequence[Path], since: float) -> None:
        self.since = since
        self.problems: list[str] = []
        self._tops = [top.resolve() for top in tops]
        self._covered: dict[str, bool] = {}

    def covers(self, cwd: object) -> bool:
        if not isinstance(cwd, str) or "\0" in cwd or not os.path.isabs(cwd):
            return False
        if cwd not in self._covered:
            folder = Path(os.path.realpath(cwd))
            self._covered[cwd] = any(folder.is_relative_to(top) for top in self._tops)
        return self._covered[cwd]

    def children(self, folder: Path) -> list[Path]:
        """What a folder holds. A host that is not installed has no folder, which is no problem."""
        try:
            return sorted(folder.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.problems.append(f"cannot list {folder}: {error.strerror}")
            return []

    def among(self, host: str, files: Iterable[Path], cwd_of: Callable[[Path], object]) -> Iterator[Found]:
        """The wanted transcripts among `files`. Only those that are recent enough are opened."""
        for file in files:
            try:
                if file.suffix != ".jsonl" or not file.is_file():
                    continue
                modified = file.stat().st_mtime
                if modified >= self.since and self.covers(cwd_of(file)):
                    yield Found(host, str(file), modified)
            except OSError as error:
                self.problems.append(f"cannot read {file}: {error.strerror}")
            except RematchError as error:
                self.problems.append(str(error))


def folder_from(variable: str, default: Path) -> Path:
    """The folder that an environment variable names, or else the default."""
    value = os.environ.get(variable)
    return Path(os.path.expanduser(value)).absolute() if value else default


def data_home() -> Path:
    return folder_from("XDG_DATA_HOME", Path.home() / ".local" / "share")


def stamp_of(files: Iterable[Path]) -> str:
    """Sizes and times together, because omp rewrites lines in place."""
    states = [file.stat() for file in files]
    return f"{len(states)}:{sum(s.st_size for s in states)}:{sum(s.st_mtime_ns for s in states)}"
