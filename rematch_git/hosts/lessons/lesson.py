"""A lesson as another store holds it, and the stores themselves."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rematch_git.core.entry import Guard, one_line
from rematch_git.core.lint import LONGEST


@dataclass(frozen=True, slots=True)
class Lesson:
    text: str
    line: int | None = None
    name: str | None = None  # where the store names its lessons
    paths: tuple[str, ...] = ()  # globs to which the store confines it
    reason: str | None = None
    guard: Guard | None = None
    procedure: str | None = None
    script: str | None = None
    notes: tuple[str, ...] = ()  # what an entry cannot carry over

    def fitted(self, whole: str | None = None) -> "Lesson":
        """A lesson too long for an entry's text becomes a procedure, introduced by its first words."""
        text = one_line(self.text)
        if len(text) <= LONGEST["text"]:
            return replace(self, text=text)
        opening = re.match(r".{20,300}?[.!?。:](?= )|.{1,300}(?= )|.{300}", text)
        return replace(self, text=opening[0] if opening else text, procedure=self.procedure or whole or text)


@dataclass(frozen=True, slots=True)
class Store:
    """One file or database of lessons."""

    name: str  # goes into Git as an entry's source, so it never holds a path outside the repository
    path: Path
    read: Callable[[], list[Lesson]]  # raises RematchError
    delivered: bool = True  # whether agents get these lessons without rematch


@dataclass(frozen=True)
class Project:
    """What stores are looked up by."""

    top: Path
    files: tuple[str, ...] = ()  # as Git lists them
    worktrees: tuple[Path, ...] = ()

    @cached_property
    def tops(self) -> list[Path]:
        return list(dict.fromkeys(top.resolve() for top in (self.top, *self.worktrees)))

    @cached_property
    def folders(self) -> list[Path]:
        """Every folder in which an agent may have been started."""
        inner = {
            parent for folder in {Path(file).parent for file in self.files} for parent in _and_above(folder)
        }
        return [top / folder for top in self.tops for folder in sorted({Path(), *inner})]

    def relative(self, path: Path) -> str | None:
        """None for a path outside the worktree. A link to a file keeps its own name."""
        located = path.parent.resolve() / path.name
        return located.relative_to(self.tops[0]).as_posix() if located.is_relative_to(self.tops[0]) else None


def _and_above(folder: Path) -> list[Path]:
    return [folder, *folder.parents]
