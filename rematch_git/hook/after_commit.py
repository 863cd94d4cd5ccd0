"""A detached process that tidies up after the user's Git command, since no hook runs when a commit is
aborted.
"""

import os
import stat
import subprocess
import sys
import time
from contextlib import suppress
from itertools import takewhile

import psutil

from rematch_git.store import log
from rematch_git.store.committing import staging
from rematch_git.store.committing.git_activity import is_git, running
from rematch_git.store.git import Git
from rematch_git.store.location import Location, locate

_PATIENCE = 60  # seconds for the user's next Git command to end; after that, rematch's next action tidies up
_HOOK_END = 0.25  # seconds for the hook's shells to end after rematch has


def watch(location: Location, process_id: int, *, then_commit: bool = False) -> None:
    hook = None if then_commit else _plain_hook_of(process_id)
    arguments = [location.top, str(process_id), "commit" if then_commit else "tidy"]
    subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *arguments, *(map(str, (os.getpid(), hook)) if hook else ())],
        cwd=location.common,
        # Git sets these for its hooks, and they would put the user's last author on our commits.
        env={name: value for name, value in os.environ.items() if not name.startswith("GIT_AUTHOR_")},
        stdin=subprocess.DEVNULL,
        # A program that reads Git's output waits until that pipe closes. By holding it open, we delay the
        # program's next command until our files are out of the index.
        stdout=None if hook else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def _plain_hook_of(process_id: int) -> int | None:
    """The id of the hook that this Git started, if our output is a pipe that only shells have handed on.

    A hook manager makes a pipe of its own and waits for it, so we must not hold that one.
    """
    with suppress(OSError, psutil.Error):
        mode = os.fstat(1).st_mode
        parents = psutil.Process().parents()
        between = list(takewhile(lambda parent: parent.pid != process_id, parents))
        is_pipe = stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)  # Node reads its children through sockets
        if is_pipe and all(os.path.basename(parent.exe()).endswith("sh") for parent in between):
            return between[-1].pid if between else os.getpid()
    return None


def _release_pipe_if_hook_waits(own_id: int, hook_id: int) -> None:
    """A hook that ends with `| tee log` waits for the pipe that we hold, while we wait for its Git."""
    with suppress(psutil.Error):
        own = psutil.Process(own_id)
        while own.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.005)
    deadline = time.monotonic() + _HOOK_END
    while psutil.pid_exists(hook_id):
        if time.monotonic() > deadline:
            os.dup2(2, 1)
            return
        time.sleep(0.005)


def main(top: str, process_id: str, task: str, *hook_ids: str) -> None:
    if not (location := locate(top)):
        return
    try:
        if hook_ids:
            _release_pipe_if_hook_waits(*map(int, hook_ids))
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
