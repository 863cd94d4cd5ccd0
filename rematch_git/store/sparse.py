"""A sparse checkout: the working tree, completed with what Git leaves out of it."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property

from rematch_git.base.problems import Problem
from rematch_git.store.git import Git
from rematch_git.store.location import Location
from rematch_git.store.trees import RevisionTree, WorkingTree


def may_be_sparse(location: Location) -> bool:
    return os.path.exists(os.path.join(location.git_dir, "info", "sparse-checkout"))


class SparseTree:
    """The files of a sparse checkout.

    It caches Git's answers, so make a new one when HEAD or the index changes.
    """

    def __init__(self, git: Git) -> None:
        self._git = git
        self._present = WorkingTree(git.top)
        self._left_out: dict[str, dict[str, str]] = {}  # listings, by the path that was asked for
        self._contents: dict[str, bytes | Problem] = {}

    @cached_property
    def _head(self) -> RevisionTree:
        return RevisionTree(self._git, "HEAD")

    def listing(self, path: str) -> dict[str, str]:
        if path not in self._left_out:
            self._left_out[path] = self._skipped(path)
        return self._left_out[path] | self._present.listing(path)

    def _skipped(self, path: str) -> dict[str, str]:
        tagged = self._git.names("ls-files", "-t", "-z", "--", path)
        if not (skipped := {record[2:] for record in tagged if record.startswith("S ")}):
            return {}
        return {name: stamp for name, stamp in self._head.listing(path).items() if name in skipped}

    def read(self, listing: Mapping[str, str]) -> Iterator[tuple[str, bytes | Problem]]:
        left_out = dict(item for known in self._left_out.values() for item in listing.items() & known.items())
        if unread := {path: stamp for path, stamp in left_out.items() if path not in self._contents}:
            self._contents |= self._head.read(unread)
        for path, stamp in listing.items():
            yield from (
                [(path, self._contents[path])] if path in left_out else self._present.read({path: stamp})
            )
