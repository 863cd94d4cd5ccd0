"""The files of a repository, either as they are checked out or as they were at a commit."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from rematch_git.rules.files.documents import MarkdownFile, document_of, read_document
from rematch_git.store import working_tree
from rematch_git.store.repository import Repository


class Revision(Protocol):
    """The files of a commit."""

    def text(self, name: str) -> str: ...

    def target(self, name: str) -> str | None:
        """The file itself, or the one that it is a link to. None if the commit has no such file."""


@dataclass(frozen=True)
class Project:
    """The place in which rule files and other tools' stores are looked for."""

    top: Path
    files: tuple[str, ...] = ()  # as Git lists them
    worktrees: tuple[Path, ...] = ()
    revision: Revision | None = None  # if given, it is read in place of the working tree
    checkout: Path | None = None  # the clone's first worktree, or the folder of a bare clone
    is_wanted: Callable[[str], bool] | None = None  # if given, other rule files are not looked for

    def real(self, path: Path) -> Path | None:
        """The path with links resolved, or None if there is no such file."""
        if not self.revision:
            return path.resolve() if os.path.isfile(path) else None
        target = self.revision.target(self.relative(path) or "")
        return self.tops[0] / target if target else None

    def relative(self, path: Path) -> str | None:
        """The path from the top, or None if it lies outside. A link to a file keeps its own name."""
        located = Path(os.path.normpath(path)) if self.revision else path.parent.resolve() / path.name
        return located.relative_to(self.tops[0]).as_posix() if located.is_relative_to(self.tops[0]) else None

    def document(self, path: Path) -> MarkdownFile:
        """Read a file. Each is read only once."""
        if path not in self._documents:
            text = self.revision.text(self.relative(path) or "") if self.revision else None
            self._documents[path] = read_document(path) if text is None else document_of(text, path)
        return self._documents[path]

    @cached_property
    def _documents(self) -> dict[Path, MarkdownFile]:
        return {}

    @cached_property
    def markdown_files(self) -> list[str]:
        found = [file for file in self.files if file.endswith((".md", ".MD", ".mdc", "rules"))]
        return list(filter(self.is_wanted, found))

    @cached_property
    def tops(self) -> list[Path]:
        """The top folder of each worktree, this one first."""
        return list(dict.fromkeys(top.resolve() for top in (self.top, *self.worktrees)))

    @cached_property
    def folders(self) -> list[Path]:
        """Every folder in which an agent may have been started."""
        direct = {Path(file).parent for file in self.files}
        inner = {Path(), *direct, *(parent for folder in direct for parent in folder.parents)}
        return [top / folder for top in self.tops for folder in sorted(inner)]


def project_of(repo: Repository) -> Project:
    """The repository's working tree."""
    files = working_tree.files(repo.git)
    common = Path(repo.location.common)
    checkout = common.parent if common.name == ".git" else common
    return Project(repo.top, tuple(files), tuple(repo.worktrees()), checkout=checkout)
