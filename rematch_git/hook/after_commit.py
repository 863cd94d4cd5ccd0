"""A detached process that tidies up after the user's Git command, since no hook runs when a commit is
aborted.
"""

import os
import subprocess
import sys
import time

from rematch_git.store import log
from rematch_git.store.committing import staging
from rematch_git.store.committing.git_activity import is_git, running
from rematch_git.store.git import Git
from rematch_git.store.location import Location, locate

_PATIENCE = 60  # seconds for the user's next Git command to end; after that, rematch's next action tidies up


def watch(location: Location, process_id: int, *, then_commit: bool = False) -> None:
    arguments = [location.top, str(process_id), "commit" if then_commit else "tidy"]
    subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *arguments],
        cwd=location.common,
        # Git sets these for its hooks, and they would put the user's last author on our commits.
        env={name: value for name, value in os.environ.items() if not name.startswith("GIT_AUTHOR_")},
        stdin=subprocess.DEVNULL,
        stdout=None if _shares_pipe_with(process_id) and not then_commit else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def _shares_pipe_with(process_id: int) -> bool:
    """Whether our output goes to the same pipe as Git's.

    A program that reads Git's output waits until that pipe closes. By holding it open, we delay the program's
    next command until our files are out of the index. We must not hold a hook manager's pipe, because Git
    waits for that one.
    """
    try:
        ours = os.fstat(1)
        return not os.isatty(1) and os.path.samestat(ours, os.stat(f"/proc/{process_id}/fd/2"))
    except OSError:
        return False


def main(top: str, process_id: str, task: str) -> None:
    if not (location := locate(top)):
        return
    try:
        started = time.monotonic()
        while is_git(int(process_id)):
            time.sleep(0.005 if time.monotonic() - started < 5 else 0.05)
        git, ended = Git(top), time.monotonic()
        while time.monotonic() - ended < _PATIENCE and os.path.isdir(location.git_dir):
            is_tidy = staging.withdraw_abandoned(git)
            os.dup2(2, 1)  # this releases Git's pipe
            if is_tidy and not (task == "commit" and running(git)):
                _settle(location, task)
                return
            time.sleep(0.05)
    except Exception as error:
        if os.path.isdir(location.git_dir):  # else the user has removed the worktree
            log.write(location, log.ERROR, f"tidying after Git failed: {type(error).__name__}: {error}")


def _settle(location: Location, task: str) -> None:
    from rematch_git.store.committing import waiting
    from rematch_git.store.repository import Repository

    repo = Repository(location)
    if task == "commit":
        from rematch_git.setup.background_work import settle

        settle(repo)
    else:
        with repo.lock():
            waiting.reconcile(repo)


if __name__ == "__main__":
    main(*sys.argv[1:])
