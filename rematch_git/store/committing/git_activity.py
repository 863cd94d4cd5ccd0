"""Finds out whether the user's Git is in the middle of something, such as a rebase or a commit."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rematch_git.store.git import Git
from rematch_git.store.location import locate

if TYPE_CHECKING:
    import psutil  # each function imports it, since most counts need none of them

_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase or `git am`",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}
# These read HEAD when they start and may move it much later, holding no lock in between.
_MOVING_HEAD = {"am", "checkout", "cherry-pick", "commit", "merge", "pull", "rebase", "revert", "switch"}
_OPTIONS_WITH_VALUE = {"-C", "-c", "--config-env", "--git-dir", "--namespace", "--work-tree"}


def git_dir_of(git: Git) -> Path:
    location = locate(str(git.top))
    return Path(location.git_dir if location else git.text("rev-parse", "--absolute-git-dir"))


def unfinished(git: Git) -> str | None:
    """The operation that this worktree has stopped in, such as "rebase"."""
    git_dir = git_dir_of(git)
    if name := next((name for marker, name in _UNFINISHED.items() if (git_dir / marker).exists()), None):
        return name
    if (git_dir / "reftable").is_dir():  # a reftable repository does not keep these two as files
        for marker in ("CHERRY_PICK_HEAD", "REVERT_HEAD"):
            if git.ask("rev-parse", "--quiet", "--verify", marker):
                return _UNFINISHED[marker]
    if (git_dir / "SQUASH_MSG").exists() and git.ask("diff", "--cached", "--quiet") is None:
        return "squash merge"
    return None


def running(git: Git) -> str | None:
    """The name of a Git command that is open in this worktree and may move HEAD."""
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            words = command_of(process)
            # Git changes to the top of its worktree when it starts.
            if words and words[0] in _MOVING_HEAD and os.path.samefile(process.cwd(), git.top):
                return words[0]
    return None


def is_git(process_id: int) -> bool:
    """Whether the process with this id is a running Git."""
    import psutil

    try:
        return bool(command_of(psutil.Process(process_id)))
    except psutil.Error:
        return False


def callers() -> "list[psutil.Process]":
    """The Git processes that this one descends from, the nearest first."""
    import psutil

    return [process for process in psutil.Process().parents() if command_of(process)]


def command_of(process: "psutil.Process") -> list[str]:
    """The subcommand and arguments of a Git process; nothing for any other process."""
    import psutil

    try:
        words = process.cmdline()[1:] if process.name() in ("git", "git.exe") else []
    except psutil.Error:
        return []
    while words and words[0].startswith("-"):
        words = words[2 if words[0] in _OPTIONS_WITH_VALUE else 1 :]
    return words
