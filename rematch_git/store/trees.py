"""A repository's files: in the working tree, or in a revision without a checkout."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import BadFile, Problem
from rematch_git.store.git import Git

LARGEST_FILE = 32 * 2**20
_LINK = "link"
_LINK_REFUSED = "is a symbolic link, which rematch does not follow; put the real thing in its place"


class Tree(Protocol):
    def listing(self, path: str) -> dict[str, str]:
        """The files at or under a path, each with a stamp that starts with its size and changes with it."""

    def read(self, listing: Mapping[str, str]) -> Iterator[tuple[str, bytes | Problem]]: ...


def inside(top: Path, path: str) -> Path:
    """Return the full path of a file in the repository. Raises at a link, which could lead outside it."""
    place = top
    for part in path.split("/"):
        place /= part
        if part == ".." or place.is_symlink():
            raise BadFile(Problem.of(place.relative_to(top).as_posix(), 1, _LINK_REFUSED))
    return place


def obstruction(top: Path, path: str) -> Problem | None:
    """What keeps a file from being written at a repository-relative path."""
    try:
        folder = inside(top, path).parent
    except BadFile as error:
        return error.problem
    blocker = next(place for place in (folder, *folder.parents) if place.exists())
    if blocker.is_dir():
        return None
    return Problem.of(
        blocker.relative_to(top).as_posix(), 1, "is a file where rematch needs a folder; move it away"
    )


class WorkingTree:
    def __init__(self, top: Path) -> None:
        self._top = top

    def listing(self, path: str) -> dict[str, str]:
        try:
            place = inside(self._top, path)
        except BadFile as error:
            return {error.problem.path: _LINK}
        if place.is_file():
            return {path: _stamp(place.stat())}
        found: dict[str, str] = {}
        self._walk(path, found)
        return found

    def _walk(self, folder: str, found: dict[str, str]) -> None:
        try:
            children = list(os.scandir(f"{self._top}/{folder}"))
        except (FileNotFoundError, NotADirectoryError):
            return
        for child in children:
            try:
                if child.is_file(follow_symlinks=False):
                    found[f"{folder}/{child.name}"] = _stamp(child.stat())
                elif child.is_symlink():
                    found[f"{folder}/{child.name}"] = _LINK
                elif child.is_dir():
                    self._walk(f"{folder}/{child.name}", found)
            except FileNotFoundError:
                continue  # a checkout or another worker has just removed it

    def read(self, listing: Mapping[str, str]) -> Iterator[tuple[str, bytes | Problem]]:
        for path, stamp in listing.items():
            try:
                yield path, _refusal(path, stamp) or (self._top / path).read_bytes()
            except FileNotFoundError:
                continue
            except OSError as error:
                yield path, Problem.of(path, 1, f"cannot be read: {error.strerror}")


class RevisionTree:
    def __init__(self, git: Git, revision: str) -> None:
        self._git = git
        named = git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}")
        if not named:
            shallow = git.ask("rev-parse", "--is-shallow-repository") == "true"
            remedy = (
                "this clone is shallow: `git fetch --unshallow`" if shallow else "check it, or `git fetch`"
            )
            raise RematchError(f"there is no revision {revision}; {remedy}")
        self.id = named
        self._listings: dict[str, dict[str, str]] = {}

    def object_at(self, path: str) -> str | None:
        return self._git.ask("rev-parse", "--verify", "--quiet", f"{self.id}:{path}")

    def listing(self, path: str) -> dict[str, str]:
        if path not in self._listings:
            self._listings[path] = self._list(path)
        return dict(self._listings[path])

    def _list(self, path: str) -> dict[str, str]:
        if self._git.is_partial_clone:
            self._fetch(path)
        found = {}
        for record in self._git.names("ls-tree", "-r", "-l", "-z", "--full-tree", self.id, "--", path):
            about, _, name = record.partition("\t")
            mode, kind, object_id, size = about.split()
            if kind == "blob":
                found[name] = _LINK if mode == "120000" else f"{size} {object_id}"
        return found

    def _fetch(self, path: str) -> None:
        """Fetch a partial clone's missing files in one request, by running a diff.

        Git would otherwise fetch them singly.
        """
        git = self._git
        if "\n?" in (git.ask("rev-list", "--objects", "--missing=print", f"{self.id}:{path}") or ""):
            nothing = git.text("hash-object", "-t", "tree", "--stdin")
            git.run("diff-tree", "-r", "--shortstat", nothing, self.id, "--", path)

    def read(self, listing: Mapping[str, str]) -> Iterator[tuple[str, bytes | Problem]]:
        wanted = {}
        for path, stamp in listing.items():
            if refusal := _refusal(path, stamp):
                yield path, refusal
            else:
                wanted[path] = stamp.partition(" ")[2]
        yield from zip(wanted, self._git.blobs(wanted.values()), strict=True)


def is_link(stamp: str) -> bool:
    return stamp == _LINK


def size_of(stamp: str) -> int:
    return int(stamp.partition(" ")[0])


def _stamp(state: os.stat_result) -> str:
    return f"{state.st_size} {state.st_mtime_ns + state.st_ctime_ns + state.st_ino}"


def _refusal(path: str, stamp: str) -> Problem | None:
    if is_link(stamp):
        return Problem.of(path, 1, _LINK_REFUSED)
    if size_of(stamp) > LARGEST_FILE:
        return Problem.of(
            path, 1, f"is larger than the limit of {LARGEST_FILE // 2**20} MB; move it elsewhere"
        )
    return None
