"""Which files a repository has ever had, and when it first had one."""

from collections.abc import Sequence
from datetime import datetime

from rematch_git.base.times import from_epoch
from rematch_git.store.git import Git

_LOG = ("log", "--no-show-signature", "--no-follow", "--no-renames", "--no-color", "--no-textconv")


def deleted_files(git: Git) -> set[str] | None:
    """The files that a commit on any branch has deleted or renamed. None if the clone lacks old folders."""
    names = git.offline().ask(*_LOG, "--all", "--diff-filter=D", "--name-only", "-z", "--format=")
    return None if names is None and git.is_partial_clone else set(filter(None, (names or "").split("\0")))


def first_added(git: Git, paths: Sequence[str], line: str = "") -> datetime | None:
    """When this branch first had one of the files or, with `line`, a line in them that matches that regex.

    None if Git cannot tell. That is so for what the oldest commit has, since it may be older than the clone.
    """
    wanted = f"-G{line}" if line else "--diff-filter=A"
    commits = git.offline().ask(
        *_LOG, "--root", "--first-parent", "-m", "--no-patch", "--format=%at %P", wanted, "--", *paths
    )
    seconds, _, parents = (commits or "").rpartition("\n")[2].partition(" ")
    return from_epoch(int(seconds)) if parents else None
