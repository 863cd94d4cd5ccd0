"""The history and blame of files, read through GitPython.

Only its `Git` wrapper is used. Its object classes fail in a SHA-256 repository.
"""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.base.times import from_epoch
from rematch_git.store.git import Git, GitError
from rematch_git.store.location import Location

_BLAMED_LINE = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+).*\n.*\n.*\nauthor-time (\d+)$", re.MULTILINE)
_LINK_MODE = "120000"
_MOST_LINKS = 8
_LARGEST_FILE = 1_000_000
# Users' settings must not change what is parsed here.
_SETTINGS = ("log.follow=false", "log.showSignature=false", "log.showRoot=true", "color.ui=never")


@dataclass(frozen=True, slots=True)
class Version:
    commit: str
    at: datetime
    blobs: dict[str, str]  # by path, for the files that existed
    is_merge: bool = False


def _wrapper(own: Git) -> Any:
    """GitPython's wrapper, made to start Git as the rest of rematch does.

    By itself it passes on every variable, and inside a Git hook some of them point at another index.
    """
    import git  # it takes long to import, and most commands do not need it

    class Wrapper(git.Git):
        def execute(self, command: Any, *_arguments: Any, **_options: Any) -> Any:
            return own.run(*command[1:])

    wrapper = Wrapper(own.top)
    wrapper.set_persistent_git_options(c=list(_SETTINGS))
    return wrapper


class FileHistory:
    """The history that leads to the commit `end`, or else to the working tree."""

    def __init__(self, location: Location, end: str | None = None, *, may_fetch: bool = True) -> None:
        self._end = [end] if end else []
        git = Git(location.top)
        self._own = git if may_fetch else git.offline()

    @cached_property
    def _git(self) -> Any:
        return _wrapper(self._own)

    def _ask(self, *arguments: str) -> str:
        """Run a Git command.

        Returns nothing if it fails, as for an untracked file or before the first commit.
        """
        try:
            output: bytes = getattr(self._git, arguments[0])(*arguments[1:])
        except GitError:
            return ""
        return output.decode("utf-8-sig", errors="replace")

    @cached_property
    def shallow(self) -> bool:
        return self._ask("rev_parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def _cut_off(self) -> set[str]:
        """Return the commits at which a shallow clone ends. Blame wrongly credits all older lines to them."""
        return set(self._ask("rev_list", "--max-parents=0", "HEAD").split()) if self.shallow else set()

    def cut_off_at(self) -> datetime | None:
        """The time of the latest commit at which a shallow clone ends."""
        times = self._ask("show", "--no-patch", "--format=%at", *self._cut_off) if self._cut_off else ""
        return max((from_epoch(int(seconds)) for seconds in times.split()), default=None)

    def blame(self, path: str, *, is_committed: bool = False) -> dict[int, datetime]:
        """When each line of the working file was written. Uncommitted and cut-off lines are left out.

        If the file is as HEAD has it, `is_committed` spares Git from reading the index, which can be large.
        """
        # By default, Git follows a moved line only if it has 20 letters, or 40 from another file.
        options = ("-w", "-M12", "-C12", "--ignore-revs-file=", "--line-porcelain")
        end = self._end or (["HEAD"] if is_committed else [])
        lines = self._ask("blame", *options, *end, "--", path)
        return {
            int(line): from_epoch(int(seconds))
            for commit, line, seconds in _BLAMED_LINE.findall(lines)
            if commit.strip("0") and commit not in self._cut_off
        }

    def versions(self, paths: Iterable[str], merged_by: str = "") -> list[Version]:
        """The files after each commit of this branch that changed any of them, oldest first.

        With `merged_by`, it reads the branch that this commit merged, and has only the files changed there.
        """
        commits = [f"{merged_by}^1..{merged_by}^2"] if merged_by else self._end
        form = (
            "--format=%x01%H %at %P",
            "--raw",
            "-z",
            "--no-abbrev",
            "--no-renames",
            "--first-parent",
            "-m",
        )
        versions: list[Version] = []
        for record in self._ask("log", *form, "--reverse", *commits, "--", *paths).split("\x01")[1:]:
            header, *fields = record.split("\0")
            commit, seconds, *parents = header.split()
            blobs = dict(versions[-1].blobs) if versions else {}
            blobs |= {path: raw.split()[3] for raw, path in zip(fields[::2], fields[1::2], strict=False)}
            present = {path: blob for path, blob in blobs.items() if blob.strip("0")}
            versions.append(Version(commit, from_epoch(int(seconds)), present, is_merge=len(parents) > 1))
        return versions

    def blob(self, object_id: str) -> str:
        return re.sub(r"\r\n?", "\n", self._ask("cat_file", "blob", object_id))

    def small_blobs(self, object_ids: list[str]) -> dict[str, bytes]:
        """The contents of those objects that are not too large to read. Raises if the clone lacks one."""
        sizes = self._own.text(
            "cat-file", "--batch-check=%(objectsize)", stdin="\n".join(object_ids).encode()
        )
        small = [
            object_id
            for object_id, size in zip(object_ids, sizes.split("\n"), strict=True)
            if not size.isdigit() or int(size) <= _LARGEST_FILE
        ]
        return dict(zip(small, self._own.blobs(small), strict=True))

    def at(self, revision: str, like: "PastFiles | None" = None) -> "PastFiles":
        """`like` is another revision with mostly the same files. It only saves time."""
        tree = self._own.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}")
        if not tree:
            raise RematchError(f"there is no revision {revision}; check the name, or run `git fetch`")
        if like and (edited := self._only_edits(like.tree, tree)) is not None:
            return PastFiles(self, tree, like.listing | edited)
        # Sizes are not asked for, because a partial clone would then fetch every file.
        records = self._own.run("ls-tree", "-rz", tree).decode(errors="replace").split("\0")[:-1]
        return PastFiles(self, tree, {record.partition("\t")[2]: record for record in records})

    def _only_edits(self, old: str, new: str) -> dict[str, str] | None:
        """Records for the plain files that differ between two trees. None if anything else differs."""
        output = self._own.run("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
        fields, edited = output.decode(errors="replace").split("\0"), {}
        for change, name in zip(fields[::2], fields[1::2], strict=False):
            _, mode, _, object_id, how = change.split()
            if how != "M" or not mode.startswith("100"):
                return None
            edited[name] = f"{mode} blob {object_id}"
        return edited


class PastFiles:
    """The files of one revision."""

    def __init__(self, history: FileHistory, tree: str, listing: dict[str, str]) -> None:
        self._history = history
        self.tree = tree
        self.listing = listing  # each record starts with the file's mode, type and id
        self._blobs: dict[str, bytes] = {}
        self.names = tuple(listing)

    def target(self, name: str) -> str | None:
        for _ in range(_MOST_LINKS):
            mode, kind, object_id = self.listing.get(name, "- - -").split()[:3]
            if mode != _LINK_MODE:
                return name if kind == "blob" else None
            name = posixpath.normpath(posixpath.join(posixpath.dirname(name), self._history.blob(object_id)))
        return None

    def read_ahead(self, names: Iterable[str]) -> None:
        """Read these files together, which is much quicker than one by one."""
        if object_ids := list(filter(None, map(self._object_of, names))):
            with suppress(GitError):  # `text` reports it for the file that is missing
                self._blobs |= self._history.small_blobs(object_ids)

    def _object_of(self, name: str) -> str:
        target = self.target(name)
        return self.listing[target].split()[2] if target else ""

    def text(self, name: str) -> str:
        if not (object_id := self._object_of(name)):
            return ""
        if object_id not in self._blobs:
            self._blobs |= self._history.small_blobs([object_id])
        if object_id not in self._blobs:
            raise RematchError(f"{name} is larger than {_LARGEST_FILE:,} bytes; split it")
        try:
            return re.sub(r"\r\n?", "\n", self._blobs[object_id].decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise RematchError(f"{name} is not UTF-8 text; save it as UTF-8") from None
