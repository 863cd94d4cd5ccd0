"""The user's commits in a shop whose Git hooks are installed."""

import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from tests.plain_git import attempt, changed_by, git, write

NODE_PROGRAMS = Path(__file__).parents[1] / ".tools/node_modules/.bin"
_numbers = count(1)


def wait_for_watchers(shop):
    """The hooks leave a process behind that tidies up when Git has ended."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            while {"rematch_git.hook.after_commit", str(shop.path.resolve())} <= set(process.cmdline()):
                time.sleep(0.01)


def try_commit(shop, *options, **variables):
    """Commit a new file. Returns the finished process."""
    name = f"work-{next(_numbers)}.txt"
    write(shop.path, name, f"{name}\n")
    git(shop.path, "add", name)
    done = attempt(shop.path, "commit", "-q", *(options or ("-m", f"Add {name}")), **variables)
    wait_for_watchers(shop)
    return done


def commit(shop, *options):
    """Returns the files of rematch's that the commit holds."""
    done = try_commit(shop, *options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped" not in done.stderr
    assert hook_errors(shop) == ""
    return [path for path in changed_by(shop.path) if path.startswith((".rematch/", "entries/"))]


def hook_errors(shop):
    errors = shop.repo.data / "git-hook.errors"
    return errors.read_text() if errors.exists() else ""
