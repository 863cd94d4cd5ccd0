import os
import shutil
import sys

import pytest

from tests.plain_git import git
from tests.prepared import Prepared
from tests.shop import START, Shop

MEMORY = "/dev/shm"


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # Without bytecode, each of the hundreds of Pythons that the tests start would compile rematch anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # The real hosts' sandboxes have a /dev of their own.
    if "not real" in config.getoption("markexpr") and _memory_can_hold_repositories():
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY)


def _memory_can_hold_repositories():
    """A container's is often small, and may forbid running hooks from it."""
    if not os.access(MEMORY, os.W_OK) or os.statvfs(MEMORY).f_flag & os.ST_NOEXEC:
        return False
    return shutil.disk_usage(MEMORY).free > 2**31


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep every test away from the real HOME, its agents and its Git settings."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "PI_", "OMP_", "CLAUDE", "CODEX_", "OPENCODE_", "REMATCH_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        "[maintenance]\nauto = false\n"
    )
    return home


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    return Prepared(tmp_path_factory.mktemp("prepared"))


@pytest.fixture
def plain_shop(tmp_path, monkeypatch, prepared):
    """A repository with one commit and no remote, where rematch is not set up. The clock stands at START."""
    path = tmp_path / "shop"
    path.mkdir()

    def open_shop():
        (path / "package.json").write_text('{"name": "shop"}\n')
        for command in (["init"], ["add", "."], ["commit", "--message", "Open the shop"]):
            git(path, *command)
        for sample in path.glob(".git/hooks/*.sample"):
            sample.unlink()

    shop = Shop(path, monkeypatch, prepared)
    shop.set_clock(START)
    shop.prepare("open", open_shop)
    return shop


@pytest.fixture
def shop(plain_shop):
    """The same after `rematch init`, without hooks and built-in entries."""
    plain_shop.prepare("init", lambda: plain_shop.run("init", "--no-hooks", "--no-builtins"))
    return plain_shop
