import sysconfig

import pytest

from rematch_git import __version__
from rematch_git.store import installation
from tests.plain_git import script

INSTALLED = f"tool/installs/{__version__}/bin"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path / INSTALLED))
    monkeypatch.setenv("PATH", f"{tmp_path / INSTALLED}:{tmp_path}/bin:{tmp_path}/tool/shims")
    return script(tmp_path, f"{INSTALLED}/rematch", "")


def test_hooks_start_a_link_on_the_path_but_never_another_rematch(installed, tmp_path):
    link = script(tmp_path, "bin/rematch", "")
    assert installation.command() == [str(installed)]
    link.unlink()
    link.symlink_to(installed)
    assert installation.command() == [str(link)]


def test_hooks_go_through_a_link_to_the_latest_version(installed, tmp_path):
    (tmp_path / "tool/installs/latest").symlink_to(__version__)
    assert installation.command() == [str(tmp_path / "tool/installs/latest/bin/rematch")]


def test_hooks_start_the_shim_of_the_manager_that_keeps_this_version(installed, tmp_path):
    shim = script(tmp_path, "tool/shims/rematch", "")
    assert installation.command() == [str(shim)]
