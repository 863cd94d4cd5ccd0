import os

import pytest


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(shop):
    paths = [shop.path / ".git/rematch", shop.path / ".git/rematch/journal.db"]
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def test_the_journal_is_private_when_a_cache_made_its_folder(shop):
    shop.add_lesson()
    shop.git("clone", "--quiet", ".", "../clone")
    clone = shop.beside(shop.path.parent / "clone")

    clone.run("ls")
    clone.run("init", "--no-hooks")

    assert open_to_others(clone) == []


@pytest.mark.parametrize("command", ["ls", "policy show", "off"])
def test_any_command_closes_a_journal_that_was_open(shop, command):
    shop.add_lesson()
    (shop.path / ".git/rematch").chmod(0o755)
    (shop.path / ".git/rematch/journal.db").chmod(0o644)

    shop.run(*command.split())

    assert open_to_others(shop) == []
