"""A lesson as another store holds it, and the stores themselves."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from rematch_git.core.entry import Guard, one_line
from rematch_git.core.lint import LONGEST
from rematch_git.core.rulebook.commands import on_one_line
from rematch_git.core.rulebook.rules import FENCE, Rule
from rematch_git.hosts.lessons.documents import Document, document_of, read_document

MOST_LESSONS = 1_000  # in one store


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
    rule: Rule | None = None  # the passage of Markdown that it was made from

    @classmethod
    def of(cls, rule: Rule) -> "Lesson":
        """An entry's text is one line, so a longer code block stays whole in the procedure."""
        has_block = any(block["code"].count("\n") > 1 for block in FENCE.finditer(rule.text))
        text = on_one_line(rule.text) or rule.text
        procedure = rule.text if has_block else None
        return cls(text, rule.line, paths=rule.paths, procedure=procedure, rule=rule).fitted(rule.text)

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
    note: str = ""  # of lessons that were left out on purpose


class Revision(Protocol):
    """The files of a commit."""

    def text(self, name: str) -> str: ...

    def target(self, name: str) -> str | None:
        """The file itself, or the one that it is a link to. None if the commit has no such file."""


@dataclass(frozen=True)
class Project:
    """What stores are looked up by."""

    top: Path
    files: tuple[str, ...] = ()  # as Git lists them
    worktrees: tuple[Path, ...] = ()
    revision: Revision | None = None  # read in place of the working tree
    checkout: Path | None = None  # the clone's first worktree; of a bare clone, its own folder

    def real(self, path: Path) -> Path | None:
        """Where a file's content lies; None if there is no such file."""
        if not self.revision:
            return path.resolve() if os.path.isfile(path) else None
        target = self.revision.target(self.relative(path) or "")
        return self.tops[0] / target if target else None

    def document(self, path: Path) -> Document:
        if path not in self._documents:
            text = self.revision.text(self.relative(path) or "") if self.revision else None
            self._documents[path] = read_document(path) if text is None else document_of(text, path)
        return self._documents[path]

    @cached_property
    def _documents(self) -> dict[Path, Document]:
        return {}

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
        located = Path(os.path.normpath(path)) if self.revision else path.parent.resolve() / path.name
        return located.relative_to(self.tops[0]).as_posix() if located.is_relative_to(self.tops[0]) else None


def _and_above(folder: Path) -> list[Path]:
    return [folder, *folder.parents]
