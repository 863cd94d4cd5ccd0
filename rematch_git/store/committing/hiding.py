"""Hides waiting files from `git status`, and removes their untracked copies once they wait no longer."""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from rematch_git.base.problems import BadFile
from rematch_git.store.atomic import write_whole
from rematch_git.store.committing import staging
from rematch_git.store.git import Git
from rematch_git.store.journal import OwnFile
from rematch_git.store.location import locate
from rematch_git.store.repository import Repository
from rematch_git.store.trees import inside

_START, _END = b"# rematch: files that wait for a commit", b"# rematch: end"
_DRAFTS = ".*.rematch-tmp"  # what a kill in the middle of `write_whole` leaves
_BLOCK = re.compile(b"^%s\\s.*?^%s\r?\n?" % (_START, _END), re.MULTILINE | re.DOTALL)


def hide(repo: Repository, paths: Iterable[str]) -> None:
    """List the paths in `info/exclude`.

    Visible untracked files would block `git worktree remove` and some merges.
    """
    exclude = (repo.data.parent / "info" / "exclude").resolve()
    old = exclude.read_bytes() if exclude.exists() else b""
    new = _BLOCK.sub(b"", old)
    if patterns := [os.fsencode("/" + re.sub(r"[\\*?\[]", r"\\\g<0>", path)) for path in paths]:
        if new and not new.endswith(b"\n"):
            new += b"\n"
        new += b"\n".join([_START, *patterns, _DRAFTS.encode(), _END, b""])
    if new != old:
        write_whole(exclude, new)


def copy_of(top: Path, file: OwnFile) -> Path | None:
    try:
        place = inside(top, file.path)
    except BadFile:
        return None
    return place if place.is_file() else None


def is_intact(content: bytes | None, file: OwnFile) -> bool:
    return content is not None and content.replace(b"\r\n", b"\n") == file.body.replace(b"\r\n", b"\n")


def clear_away(repo: Repository, files: Collection[OwnFile]) -> list[OwnFile]:
    """Remove the files from each worktree that does not track them. Returns those that are dealt with."""
    stuck = set()
    for top in repo.worktrees() if files else ():
        for folder in {file.path.rpartition("/")[0] for file in files}:
            with suppress(BadFile):
                for draft in inside(top, folder).glob(_DRAFTS):
                    draft.unlink(missing_ok=True)
        copies = {file: (place, _identity(place)) for file in files if (place := copy_of(top, file))}
        if not copies or not (location := locate(str(top))):
            continue
        # A checkout writes the files before the index. While it runs, a tracked file can look untracked.
        busy = Path(location.git_dir, "index.lock").exists()
        tracked = staging.in_index(Git(top), [file.path for file in copies])
        for file, (place, identity) in copies.items():
            if file.path in tracked:
                continue
            if busy or _identity(place) != identity:
                stuck.add(file)
            elif identity and is_intact(place.read_bytes(), file):
                place.unlink()
    return [file for file in files if file not in stuck]


def _identity(place: Path) -> tuple[int, int] | None:
    try:
        state = place.stat()
    except FileNotFoundError:
        return None
    return state.st_ino, state.st_ctime_ns
