"""The walk-through in docs/teams.md is played here, and its output must be the page's."""

import re
import shlex
from pathlib import Path

import pytest

from rematch_git.base.times import iso
from rematch_git.store import clock
from tests import hooked
from tests.plain_git import attempt, git, write

PAGE = Path(__file__).parents[2] / "docs/teams.md"
DATES = """\
text: Store times in UTC, and convert them only for display.
trigger:
  stems: [date, time, zone]
"""


@pytest.fixture
def clone(plain_shop, tmp_path):
    """On main, use-pnpm has two matched sessions."""
    git(tmp_path, "init", "--bare", "remote")
    plain_shop.git("remote", "add", "origin", tmp_path / "remote")
    plain_shop.git("config", "user.name", "Developer")
    plain_shop.run("init", "--no-builtins")
    plain_shop.add_lesson()
    for number in (1, 2):
        plain_shop.work(name=f"on-main-{number}")
    plain_shop.run("sync")
    plain_shop.git("push", "origin", "main")
    return plain_shop


def walk_through(shop):
    def typed(line, code=0):
        program, *arguments = shlex.split(line)
        shop.wait(minutes=10)
        if program == "rematch":
            return f"$ {line}\n{shop.run(*arguments, code=code).output}"
        done = attempt(shop.path, *arguments, GIT_AUTHOR_DATE=iso(clock.now()))
        hooked.wait_for_watchers(shop)
        assert done.returncode == code, done.stderr
        return f"$ {line}\n{done.stderr}{done.stdout}"

    shop.git("switch", "-c", "delivery-dates")
    shop.wait(days=1)
    for number in (1, 2):
        shop.work(name=f"on-branch-{number}", model="gpt-5", commit=False)
    write(shop.path, "delivery.js", "export const days = 3;\n")
    write(shop.path, "entries/utc-times.yaml", DATES.replace("trigger", "triger"))
    shop.git("add", "--all")
    yield typed('git commit -qm "Show delivery dates"', code=1)
    write(shop.path, "entries/utc-times.yaml", DATES)
    yield typed('git commit -qam "Show delivery dates"') + typed("git show --format= --name-status")
    yield typed("rematch diff")
    yield typed("rematch check --base origin/main")

    shop.git("switch", "main")
    shop.git("merge", "--squash", "delivery-dates")
    typed('git commit -qm "Show delivery dates"')
    yield typed("rematch log use-pnpm")


def without_hashes(text):
    return re.sub(r"\b[0-9a-f]{6,}\b", "HASH", text)


def test_the_page_shows_real_output(clone):
    page = without_hashes(PAGE.read_text(encoding="utf-8"))
    missing = [block for block in walk_through(clone) if f"\n{without_hashes(block)}```" not in page]
    assert not missing, "\n".join(missing)
