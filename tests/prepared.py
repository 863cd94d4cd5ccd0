"""Set-up that hundreds of tests begin with is run once in each process, and copied from then on."""

import os
import shutil
from pathlib import Path

from rematch_git.store.briefing import stamps_of
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import refresh_briefing
from rematch_git.workflows.catch_up import watch_from_now
from tests.plain_git import git


class Prepared:
    """Copies of one repository, by the steps that led to each. No step may store the repository's path."""

    def __init__(self, folder):
        self._folder = folder
        self._copies = {}

    def take(self, top, steps, last_step):
        """Bring `top` to the state after `steps`. Returns what `last_step` returned when it really ran."""
        if steps not in self._copies:
            result = last_step()
            self._copies[steps] = shutil.copytree(top, self._folder / str(len(self._copies))), result
        copy, result = self._copies[steps]
        for path in top.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(copy, top, dirs_exist_ok=True)
        git(top, "update-index", "--refresh")
        if (repo := Repository.open(top)).location.initialised:
            watch_from_now(repo)
            refresh_briefing(repo)
        return result


def circumstances(top):
    """Differs once a test has touched the repository, its home folder or the environment."""
    paths = [f"{at}/{name}" for root in (top, Path.home()) for at, a, b in os.walk(root) for name in a + b]
    return paths, stamps_of(paths), dict(os.environ, PYTEST_CURRENT_TEST="")
