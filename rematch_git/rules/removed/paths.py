"""Finds the commit that removed a file or folder, and where it went."""

import posixpath
from collections import defaultdict
from functools import cached_property

from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.stale.name import StaleName
from rematch_git.store.removals import Removals

_MOST_RENAMES = 5  # of one file, one after the other


class RemovedPaths:
    def __init__(self, history: Removals, contents: ProjectContents) -> None:
        self._history = history
        self._contents = contents

    @cached_property
    def _last_commits(self) -> dict[str, str]:
        """For each removed file, and each folder above one, the latest removal. The latest come first."""
        commits: dict[str, str] = {}
        for path, commit in self._history.files.items():
            above = path
            while above and above not in commits:
                commits[above] = commit
                above = posixpath.dirname(above)
        return commits

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._last_commits:
            if path not in self._contents.paths:
                paths[posixpath.basename(path)].append(path)
        return paths

    def meant_by(self, name: str, folder: str) -> list[str]:
        """The removed paths that a rule file in `folder` may mean by the name, latest first."""
        path = bare(name)
        alike = [old for old in self._by_name.get(posixpath.basename(path), ()) if _ends(old, path)]
        if name.endswith("/"):
            alike = [old for old in alike if old not in self._history.files]
        return [old for old in alike if old in (path, posixpath.join(folder, path))] or alike

    def stale(self, name: str, meant: list[str]) -> StaleName:
        old, path = meant[0], bare(name)
        new = self._successor(old) if len(meant) == 1 else None
        if new:
            # The rule may give its paths from some folder. If the new one lies there too, it keeps that form.
            new = name.replace(path, new.removeprefix(old.removesuffix(path)), 1)
        return StaleName(name, "path", self._last_commits[old], new)

    def _successor(self, old: str) -> str | None:
        path: str | None = old
        for _ in range(_MOST_RENAMES):
            if not path or path not in self._last_commits:
                return None
            path = self._renamed(path, self._last_commits[path])
            if path in self._contents.paths:
                return path
        return None

    def _renamed(self, path: str, commit: str) -> str | None:
        """A folder was renamed if most of its files moved, and all of those to the same new folder."""
        renames = self._history.renames(commit)
        if path in self._history.files:
            return renames.get(path)
        files = [
            old for old, by in self._history.files.items() if by == commit and old.startswith(f"{path}/")
        ]
        moves = [(old.removeprefix(path), renames[old]) for old in files if old in renames]
        places = [new.removesuffix(below) for below, new in moves if new.endswith(below)]
        return places[0] if len(set(places)) == 1 and 2 * len(places) > len(files) else None


def bare(name: str) -> str:
    return name.removeprefix("./").rstrip("/")


def _ends(path: str, end: str) -> bool:
    return f"/{path}".endswith(f"/{end}")
