"""What some files held on each branch at each time. A few calls of Git answer for any number of sessions."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from rematch_git.store.git import Git, GitError

_LINK_MODE = "120000"
_MOST_LINKS = 8
_MOST_COMMITS = 5_000  # that are searched for the merge of a deleted branch
# The second parent, the time and the branch, from the subjects that GitHub, GitLab and Git itself write.
_MERGE = re.compile(
    r"(?m)^\w+ (\w+) (\d+) Merge "
    r"(?:pull request #\d+ from [^/\s]+/|branch '|remote-tracking branch '\w+/)([^'\s]+)"
)
_LOG = (
    *("-c", "log.follow=false", "-c", "log.showRoot=true", "log", "--no-show-signature", "--no-color"),
    *("--format=%x01%H %at %P", "--raw", "-z", "--no-abbrev", "--no-renames"),
    *("--first-parent", "-m", "--full-history", "--sparse", "--stdin"),
)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files after a commit that changed any of them."""

    commit: str
    at: float
    files: Mapping[str, tuple[str, str]]  # by path, the mode and the object's id
    earlier: "Snapshot | None"


_NOTHING = Snapshot("", 0, {}, None)


class FileTimeline:
    def __init__(self, git: Git, paths: Iterable[str], branches: Iterable[str]) -> None:
        """A path may be a folder."""
        self._git = git = git.offline()
        self._paths = set(paths)
        self._contents: dict[str, bytes] = {}
        self._others: dict[tuple[str, str], tuple[str, str] | None] = {}
        wanted = set(branches)
        self._tips = self._tips_of(wanted)
        self._merged = self._merges_of(wanted - self._tips.keys() - {""})
        tips = {*self._tips.values(), *(tip for merges in self._merged.values() for _, tip in merges)}
        self._snapshots: dict[str, Snapshot] = {}
        self._commits: dict[str, tuple[float, str, list[str]]] = {}  # the time, first parent and changes
        asked = "\n".join([*tips, "--", *(p for p in self._paths if "\n" not in p), ""])
        with suppress(GitError):
            log = git.text(*_LOG, stdin=os.fsencode(asked)) if self._tips else ""
            for record in log.split("\x01")[1:]:
                header, *changes = record.split("\0")
                commit, seconds, parent, *_ = [*header.split(), ""]
                self._commits[commit] = (float(seconds), parent, changes)

    @property
    def head(self) -> Snapshot:
        return self.of_commit(self._tips.get("", "")) or _NOTHING

    def of_commit(self, commit: str) -> Snapshot | None:
        """None for a commit that is on none of the branches."""
        due = []
        while commit in self._commits and commit not in self._snapshots:
            due.append(commit)
            commit = self._commits[commit][1]
        snapshot = self._snapshots.get(commit)
        for each in reversed(due):
            at, _, changes = self._commits[each]
            snapshot = snapshot or _NOTHING
            if changed := {
                path: raw.split()[1:4:2] for raw, path in zip(changes[::2], changes[1::2], strict=False)
            }:
                files = {**snapshot.files, **{path: (mode, blob) for path, (mode, blob) in changed.items()}}
                present = {path: file for path, file in files.items() if file[1].strip("0")}
                snapshot = Snapshot(each, at, present, snapshot)
            self._snapshots[each] = snapshot
        return snapshot

    def at(self, branch: str, moment: float) -> Snapshot:
        """If the branch is gone and no later merge names it, the one that is checked out stands in."""
        merged = (tip for at, tip in self._merged.get(branch, ()) if at >= moment)
        snapshot = self.of_commit(self._tips.get(branch) or next(merged, "")) or self.head
        while snapshot.earlier and snapshot.at > moment:
            snapshot = snapshot.earlier
        return snapshot

    def read_ahead(self, snapshots: Iterable[Snapshot]) -> None:
        """Read their files through one process."""
        wanted = list({blob for each in snapshots for _, blob in each.files.values()} - self._contents.keys())
        with suppress(GitError):
            self._contents |= zip(wanted, self._git.blobs(wanted), strict=True)

    def target(self, snapshot: Snapshot, name: str) -> str | None:
        """The file itself, or the one that it is a link to. None if there was no such file."""
        for _ in range(_MOST_LINKS):
            if not (file := self._file(snapshot, name)) or file[0] != _LINK_MODE:
                return name if file else None
            name = posixpath.normpath(
                posixpath.join(posixpath.dirname(name), os.fsdecode(self._blob(file[1])))
            )
        return None

    def content(self, snapshot: Snapshot, name: str) -> bytes:
        file = self._file(snapshot, self.target(snapshot, name) or "")
        return self._blob(file[1]) if file else b""

    def _file(self, snapshot: Snapshot, name: str) -> tuple[str, str] | None:
        """Any other Markdown file, such as one that used to be included, is looked up by itself."""
        if name in snapshot.files or name in self._paths or not name.endswith(".md") or not snapshot.commit:
            return snapshot.files.get(name)
        if (key := (snapshot.commit, name)) not in self._others:
            listed = (self._git.ask("ls-tree", snapshot.commit, "--", name) or "").split()
            self._others[key] = (listed[0], listed[2]) if listed[1:2] == ["blob"] else None
        return self._others[key]

    def _blob(self, object_id: str) -> bytes:
        if object_id not in self._contents:
            self._contents[object_id] = b""
            with suppress(GitError):
                (self._contents[object_id],) = self._git.blobs([object_id])
        return self._contents[object_id]

    def _tips_of(self, branches: set[str]) -> dict[str, str]:
        """By branch, and under "" for HEAD. A local branch outranks the remote's."""
        lines = (self._git.ask("show-ref", "--head") or "").splitlines()
        commits = {name: commit for commit, _, name in (line.partition(" ") for line in lines)}
        tips = {
            b: commits.get(f"refs/heads/{b}") or commits.get(f"refs/remotes/origin/{b}") for b in branches
        }
        return {branch: tip for branch, tip in (tips | {"": commits.get("HEAD")}).items() if tip}

    def _merges_of(self, gone: set[str]) -> dict[str, list[tuple[float, str]]]:
        """For each deleted branch, when it was merged and its last commit then, the oldest first."""
        form = ("--no-show-signature", "--first-parent", f"--max-count={_MOST_COMMITS}", "--format=%P %ct %s")
        log = self._git.ask("log", *form) if gone else ""
        merges: dict[str, list[tuple[float, str]]] = {}
        for tip, seconds, branch in reversed(_MERGE.findall(log or "")):
            if branch in gone:
                merges.setdefault(branch, []).append((float(seconds), tip))
        return merges
