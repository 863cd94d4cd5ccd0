"""A sparse checkout: the working tree, completed with what Git leaves out of it."""

import os
from collections.abc import Iterator, Mapping

from rematch_git.core.problems import Problem
from rematch_git.store.git import Git
from rematch_git.store.location import Location
from rematch_git.store.trees import RevisionTree, WorkingTree


def may_be_sparse(location: Location) -> bool:
    return os.path.exists(os.path.join(location.git_dir, "info", "sparse-checkout"))


class SparseTree:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._present = WorkingTree(git.top)
        self._head: RevisionTree | None = None
        self._left_out: set[str] = set()

    def listing(self, path: str) -> dict[str, str]:
        present = self._present.listing(path)
        tagged = self._git.names("ls-files", "-t", "-z", "--", path)
        left_out = {record[2:] for record in tagged if record.startswith("S ")} - present.keys()
        if not left_out:
            return present
        self._head = self._head or RevisionTree(self._git, "HEAD")
        self._left_out |= left_out
        self._fetch(self._head, path)
        return {name: stamp for name, stamp in self._head.listing(path).items() if name in left_out} | present

    def _fetch(self, head: RevisionTree, path: str) -> None:
        """A partial clone would ask its remote for each file by itself. A diff asks for all at once."""
        if "\n?" in (self._git.ask("rev-list", "--objects", "--missing=print", f"{head.id}:{path}") or ""):
            nothing = self._git.text("hash-object", "-t", "tree", "--stdin")
            self._git.run("diff-tree", "-r", "--shortstat", nothing, head.id, "--", path)

    def read(self, listing: Mapping[str, str]) -> Iterator[tuple[str, bytes | Problem]]:
        left_out = {path: stamp for path, stamp in listing.items() if path in self._left_out}
        found = dict(self._head.read(left_out)) if self._head else {}
        for path, stamp in listing.items():
            yield from [(path, found[path])] if path in found else self._present.read({path: stamp})
