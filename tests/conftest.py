import os

import pytest

from tests.plain_git import git
from tests.shop import START, Shop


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
    )
    return home


@pytest.fixture
def plain_shop(tmp_path, monkeypatch):
    """A repository with one commit and no remote, where rematch is not set up. The clock stands at START."""
    path = tmp_path / "shop"
    path.mkdir()
    (path / "package.json").write_text('{"name": "shop"}\n')
    for command in (["init"], ["add", "."], ["commit", "--message", "Open the shop"]):
        git(path, *command)
    shop = Shop(path, monkeypatch)
    shop.set_clock(START)
    return shop


@pytest.fixture
def shop(plain_shop):
    """The same after `rematch init`, without hooks and built-in entries."""
    plain_shop.run("init", "--no-hooks", "--no-builtins")
    return plain_shop
