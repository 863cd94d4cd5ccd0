"""The lines that commits added to files, and removed from them."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from rematch_git.base.times import from_epoch
from rematch_git.store.git import Git

MOST_COMMITS = 1_000
# Users' settings must not change what is parsed here. Git takes a file above the threshold for binary.
_SETTING = ("-c", "core.bigFileThreshold=1m")
_PATCH = ("-p", "-U0", "-M", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv")
_PATCH_NAMES = ("--no-relative", "--src-prefix=a/", "--dst-prefix=b/", "--ignore-submodules")
_LOG = ("log", "--no-merges", "--min-parents=1", "--no-show-signature", "--no-follow", "--no-notes")
_HUNK = re.compile(rb"\n@@ -\S+ \+(\d+)[^\n]*")


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    is_new: bool
    added: tuple[str, ...]
    numbers: tuple[int, ...]  # of the added lines
    removed: str


@dataclass(frozen=True, slots=True)
class CommitChange:
    id: str
    at: datetime  # when it was written, which a rebase does not change
    files: tuple[FileChange, ...]


def changed_lately(git: Git) -> set[str]:
    """The files that the commits of `latest_commits` changed."""
    names = git.walk(*_LOG, f"-{MOST_COMMITS}", "--no-renames", "--name-only", "-z", "--format=")
    return set(filter(None, names.split("\0")))


def latest_commits(git: Git, paths: Iterable[str]) -> list[CommitChange]:
    """What this branch's latest commits did to these files, and to others with the same endings.

    Merges are left out. So is a first commit, since it brings in work of unknown age.
    """
    ids = git.ask("rev-list", "--no-merges", "--min-parents=1", f"-{MOST_COMMITS}", "HEAD")
    if not ids or not (wanted := _by_ending(paths)):
        return []
    arguments = (*_SETTING, *_LOG, "--no-walk", "--stdin", "--format=%x00%H %at", *_PATCH, *_PATCH_NAMES)
    output = git.using(GIT_LITERAL_PATHSPECS="0").run(*arguments, "--", *wanted, stdin=ids.encode())
    _, *parts = re.split(rb"(?m)^\0([0-9a-f]{40,64}) (\d+)$", output)
    return [
        CommitChange(name.decode(), from_epoch(int(seconds)), tuple(_files_in(patch)))
        for name, seconds, patch in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def changes_between(git: Git, start: str, end: str | None) -> list[FileChange]:
    """From one commit to another, or else to the tracked files of the working tree."""
    patch = git.run(*_SETTING, "diff", *_PATCH, *_PATCH_NAMES, start, *filter(None, [end]), "--")
    return list(_files_in(b"\n" + patch))


def _by_ending(paths: Iterable[str]) -> list[str]:
    """A few patterns in place of thousands of paths. They also let Git see where a moved file came from."""
    names = {path.rpartition("/")[2].rpartition(".")[2] for path in paths}
    return sorted("*" + re.sub(r"[*?[\\]", "?", name) for name in names)


def _files_in(patch: bytes) -> Iterator[FileChange]:
    for part in patch.split(b"\ndiff --git ")[1:]:
        header, *hunks = _HUNK.split(part)
        name = header.partition(b"\n+++ ")[2].removesuffix(b"\t")
        if not name or name == b"/dev/null":
            continue
        added: list[str] = []
        numbers: list[int] = []
        removed: list[str] = []
        for start, hunk in zip(hunks[::2], hunks[1::2], strict=True):
            lines = hunk.decode(errors="replace").replace("\r\n", "\n").removesuffix("\r").split("\n")
            new = [line[1:].removeprefix("\ufeff") for line in lines if line.startswith("+")]
            added += new
            numbers += range(int(start), int(start) + len(new))
            removed += [line[1:].removeprefix("\ufeff") for line in lines if line.startswith("-")]
        is_new = b"\nnew file mode " in header
        yield FileChange(_unquoted(name)[2:], is_new, tuple(added), tuple(numbers), "\n".join(removed))


def _unquoted(name: bytes) -> str:
    return os.fsdecode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)
