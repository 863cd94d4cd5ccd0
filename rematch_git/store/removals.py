"""What a branch's commits removed: files, and lines of code. Nothing here fetches from a remote."""

import os
import re
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from rematch_git.store.git import Git, GitError

UNCOMMITTED = ""  # stands for the commit of a removal that is only staged, or only in the working tree
MOST_SECONDS = 12  # for reading the changes of one history

# Prose and generated files keep a name long after the code has dropped it.
_NOT_CODE = "md mdc mdx markdown rst txt jsonl lock sum snap svg map min.js patch diff log csv"
_CODE = ("--", ".", ":!.rematch", ":!*-lock.*", ":!*.cursorrules", *(f":!*.{e}" for e in _NOT_CODE.split()))
_PLAIN = ("--no-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative")
_PATCH = ("-p", "-U0", "--no-prefix", "--diff-filter=DM", "--ignore-submodules", *_PLAIN)
# Without --sparse, Git compares each commit's trees once more, only to decide whether to list it.
_EVERY_COMMIT = ("--no-follow", "--no-merges", "--full-history", "--sparse")
_LOG = ("log", "--no-show-signature", *_EVERY_COMMIT, "--format=%x01%H")
_ONLY_WORDS = bytes(c if c < 128 and (chr(c).isalnum() or c == ord("_")) else ord(" ") for c in range(256))
_REMOVED_LINE = re.compile(rb"\n-(.*)")


@dataclass(frozen=True, slots=True)
class Hunk:
    """Neighbouring lines that a commit removed from a file, and those that it put in their place."""

    commit: str
    path: str
    removed: list[str]
    added: list[str]


class Removals:
    """The history that leads to a revision, or else to the working tree. With `since`, only its end.

    The revision may be a tree that is about to be committed on top of HEAD.
    """

    def __init__(self, git: Git, revision: str | None = None, since: str | None = None) -> None:
        self._git = git.offline().using(GIT_LITERAL_PATHSPECS="0")
        self._revision = [revision] if revision else []
        commit = revision and self._commit(revision)
        self.tip = commit or self._commit("HEAD")
        self._pending = None if commit or not self.tip else [self.tip, *self._revision]
        self.since = since
        self.is_cut_short = False  # the time ran out, or the clone lacks objects
        self.renames = cache(self._renames)

    def _commit(self, revision: str) -> str | None:
        return self._git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def _range(self, since: str | None) -> list[str]:
        return [self.tip or "HEAD", *([f"^{since}"] if since else [])]

    def follows(self, commit: str) -> bool:
        return self._git.ask("merge-base", "--is-ancestor", commit, self.tip or "HEAD") is not None

    @cached_property
    def files(self) -> dict[str, str]:
        """Each file that was deleted or renamed, with the last commit that did so. The latest come first."""
        form = ("--diff-filter=D", "--name-only", "-z", *_PLAIN)
        pending = self._git.ask("diff", *form, *self._pending, "--") if self._pending else ""
        found = dict.fromkeys(filter(None, (pending or "").split("\0")), UNCOMMITTED)
        for piece in self._pieces(*_LOG, *form, *self._range(self.since), "--", end=b"\x01"):
            for record in os.fsdecode(piece).split("\x01"):
                commit, *paths = record.split("\0")
                for path in filter(None, paths):
                    found.setdefault(path.removeprefix("\n"), commit)
        return found

    def _renames(self, commit: str) -> dict[str, str]:
        """The new path of each file that the commit renamed. A partial clone shows only unchanged files."""
        sides = [f"{commit}^", commit] if commit else self._pending or []
        alike = "-M100%" if self._git.is_partial_clone else "-M"
        form = ("--name-status", "-z", "--diff-filter=R", "--no-relative", alike, "-l2000")
        fields = (self._git.ask("diff", *form, *sides, "--") or "").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def in_code(self, names: Collection[str]) -> set[str]:
        """Those of the names that the code has now. If it cannot all be read, it may have any of them."""
        left = set(names)
        where = self._revision or ["--untracked"]
        search = ("grep", "-I", "-h", "--no-color", "--no-line-number", "--no-column", "-e", "", *where)
        try:
            for piece in self._git.pieces(*search, *_CODE, end=b"\n", fine=(0, 1)) if left else ():
                left -= _among(left, piece)
                if not left:
                    break
        except GitError:
            self.is_cut_short = True
            return set(names)
        return set(names) - left

    def pending_hunks(self, names: Collection[str]) -> Iterator[tuple[str, Hunk]]:
        """Like `hunks`, for the changes that are not committed."""
        if self._pending and names:
            for piece in self._pieces("diff", *_PATCH, *self._pending, *_CODE, end=b"\ndiff --git "):
                yield from _hunks(UNCOMMITTED, piece, names)

    def hunks(self, names: Collection[str], since: str | None) -> Iterator[tuple[str, Hunk]]:
        """Each name with each hunk that removed it from code, latest first. The caller may shrink `names`."""
        log = self._pieces(*_LOG, *_PATCH, *self._range(since), *_CODE, end=b"\n\x01")
        for piece in log if names else ():
            if _among(names, b"\n".join(_REMOVED_LINE.findall(piece))):
                for record in piece.lstrip(b"\n\x01").split(b"\n\x01"):
                    yield from _hunks(record.partition(b"\n")[0].decode(), record, names)
            if not names:
                return

    def _pieces(self, *arguments: str, end: bytes) -> Iterator[bytes]:
        deadline = time.monotonic() + MOST_SECONDS
        try:
            for piece in self._git.pieces(*arguments, end=end) if self.tip else ():
                yield piece
                if time.monotonic() > deadline:
                    self.is_cut_short = True
                    return
        except GitError:
            self.is_cut_short = True


def _among(names: Collection[str], text: bytes) -> set[str]:
    """A name of one word must stand as a whole word. One with a dot or a dash may stand anywhere."""
    words = set(text.translate(_ONLY_WORDS).split())
    return {
        name for name in names if (name.encode() in words if name.isidentifier() else name.encode() in text)
    }


def _hunks(commit: str, patch: bytes, names: Collection[str]) -> Iterator[tuple[str, Hunk]]:
    if not (named := _among(names, b"\n".join(_REMOVED_LINE.findall(patch)))):
        return
    for file in patch.decode(errors="replace").split("\ndiff --git "):
        if any(name in file for name in named):
            header, *parts = file.split("\n@@")
            path = header.partition("\n--- ")[2].partition("\n")[0].strip('\t"')
            for part in parts:
                lines = part.split("\n")[1:]
                removed, added = ([line[1:].rstrip() for line in lines if line[:1] == sign] for sign in "-+")
                for name in named:
                    if any(name in line for line in removed):
                        yield name, Hunk(commit, path, removed, added)
