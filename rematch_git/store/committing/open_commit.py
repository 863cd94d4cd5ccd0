"""The user's `git commit`, seen from its pre-commit hook."""

import os
from dataclasses import dataclass
from pathlib import Path

from rematch_git.store.committing import staging
from rematch_git.store.committing.git_activity import callers, command_of, unfinished
from rematch_git.store.git import Git
from rematch_git.store.location import DETACHED, Location


@dataclass(frozen=True, slots=True)
class OpenCommit:
    process_id: int
    git: Git  # uses the index that the commit is made from
    is_in_place: bool  # it is the real index, so what we stage remains if the commit is aborted


def open_commit(location: Location) -> OpenCommit | None:
    """Return the commit that started this hook, or None if adding files to it would be unsafe
    or surprising.
    """
    git = Git(location.top)
    caller = next((process for process in callers() if command_of(process)[:1] == ["commit"]), None)
    if not caller or unfinished(git) or location.branch() == DETACHED or not staging.head_of(git):
        return None
    if any(len(word) >= len("--am") and "--amend".startswith(word) for word in command_of(caller)):
        return None
    real = Path(location.git_dir, "index")
    index = Path(location.top, os.environ.get("GIT_INDEX_FILE", real)).resolve()
    # `git commit -a` uses index.lock, which is fine. `git commit PATH` uses a temporary index, so the real
    # one would lack our files afterwards.
    if index not in (real, real.with_suffix(".lock")):
        return None
    if index == real:  # files left staged by an aborted commit must not let an empty one succeed
        with staging.exclusively(git):
            staging.withdraw(git)
    aimed = git.using(GIT_INDEX_FILE=str(index))
    is_empty = not aimed.names(
        "diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z", "HEAD"
    )
    return None if is_empty else OpenCommit(caller.pid, aimed, index == real)
