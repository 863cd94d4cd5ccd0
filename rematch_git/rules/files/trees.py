"""A tree is the little that `loading.py` needs of a set of files, whether on disk, in Git or in memory."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from rematch_git.base.errors import RematchError
from rematch_git.rules.files.documents import LARGEST_FILE
from rematch_git.rules.files.project import Project


class Tree(Protocol):
    @property
    def top(self) -> str:
        """The absolute path at which the files are checked out."""

    @property
    def names(self) -> Sequence[str]:
        """The files that may be rule files, as paths from the top."""

    def target(self, name: str) -> str | None:
        """The name of any file, or of the one that it is a link to. None if there is no such file."""

    def content(self, name: str) -> bytes:
        """Empty for a file that is missing or cannot be read."""


class ProjectTree:
    """A project's working tree, or its revision."""

    def __init__(self, project: Project, names: Sequence[str]) -> None:
        self.top = project.tops[0].as_posix()
        self.names = names
        self._project = project
        self._targets: dict[str, str | None] = {}
        self._contents: dict[str, bytes] = {}

    def target(self, name: str) -> str | None:
        if name not in self._targets:
            real = self._project.real(self._project.tops[0] / name)
            # A link may lead out of the repository. The file then keeps the link's name.
            self._targets[name] = (self._project.relative(real) or name) if real else None
        return self._targets[name]

    def content(self, name: str) -> bytes:
        if name not in self._contents:
            self._contents[name], revision = b"", self._project.revision
            with suppress(RematchError):
                self._contents[name] = (
                    revision.text(name).encode() if revision else Disk().content(f"{self.top}/{name}")
                )
        return self._contents[name]


class EditedTree:
    """Another tree with some files written, or deleted where their content is None."""

    def __init__(self, tree: Tree, edits: Mapping[str, bytes | None]) -> None:
        self.top = tree.top
        self.names = [
            name for name in dict.fromkeys([*tree.names, *edits]) if edits.get(name, b"") is not None
        ]
        self._tree = tree
        self._edits = edits

    def target(self, name: str) -> str | None:
        target = name if name in self._edits else self._tree.target(name)
        return None if target and self._edits.get(target, b"") is None else target

    def content(self, name: str) -> bytes:
        target = self.target(name)
        return (self._edits.get(target, self._tree.content(target)) or b"") if target else b""


class Disk:
    """The files outside the repository, by their absolute paths."""

    top = ""
    names = ()

    def target(self, name: str) -> str | None:
        return os.path.realpath(name).replace(os.sep, posixpath.sep) if os.path.isfile(name) else None

    def content(self, name: str) -> bytes:
        with suppress(OSError, ValueError):
            if os.path.isfile(name):
                with open(name, "rb") as file:
                    return file.read(LARGEST_FILE)
        return b""
