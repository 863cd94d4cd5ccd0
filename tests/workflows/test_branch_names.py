"""The name of a branch that was never pushed stays out of other branches' commits."""

import pytest

from tests import hooked
from tests.plain_git import commit_file, git
from tests.shop import ENTRY

SECRET = "acquire-initech"


@pytest.fixture
def shop(shop, tmp_path):
    shop.add_lesson()
    git(tmp_path, "init", "-q", "--bare", "remote")
    shop.git("remote", "add", "origin", tmp_path / "remote")
    shop.git("push", "-q", "origin", "main")
    shop.git("switch", "-c", SECRET)
    return shop


def history(shop):
    """Every name, line and message that a push of this branch would send."""
    return shop.git("log", "--patch", "--format=%B")


def leave(shop, *, delete=True):
    shop.git("switch", "main")
    if delete:
        shop.git("branch", "-D", SECRET)


@pytest.mark.parametrize("committed_there", [False, True])
@pytest.mark.parametrize("way", ["ride", "sync"])
def test_a_deleted_branch_leaves_its_rows_and_decisions_but_not_its_name(shop, way, committed_there):
    shop.run("init")
    shop.work(times=4, commit=committed_there)
    shop.run("mark")
    shop.run("unmark")
    leave(shop)

    hooked.commit(shop) if way == "ride" else shop.run("sync")

    assert SECRET not in history(shop)
    assert shop.entry(ENTRY, "--rev", "HEAD")["status"] == "kept"
    assert shop.counters(ENTRY, "--rev", "HEAD") == shop.counters() == (4, 0, 0)
    assert (shop.json("check"), shop.json("sync")["commits"]) == ([], [])
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_a_later_decision_rests_on_the_rows_as_they_were_committed(shop):
    shop.work(times=3)
    leave(shop)
    shop.run("sync")
    shop.work()
    assert (shop.subjects()[0], shop.json("check")) == (f"rematch: keep {ENTRY}", [])
    assert SECRET not in history(shop)


@pytest.mark.parametrize("committed_there", [False, True])
def test_a_living_branch_keeps_its_name_when_a_decision_takes_its_rows(shop, committed_there):
    shop.work(times=3)
    if committed_there:
        shop.run("sync")
    leave(shop, delete=False)
    shop.work()
    assert (shop.subjects()[0], shop.json("check")) == (f"rematch: keep {ENTRY}", [])
    assert SECRET not in history(shop)

    shop.git("merge", "--no-edit", SECRET)
    assert (shop.counters(ENTRY, "--rev", "HEAD"), shop.json("check")) == ((4, 0, 0), [])


def test_overdue_rows_go_without_their_branchs_name(shop):
    shop.work()
    leave(shop, delete=False)
    shop.wait(days=4)
    shop.run("sync")
    assert shop.counters(ENTRY, "--rev", "HEAD") == (1, 0, 0)
    assert SECRET not in history(shop)


def test_an_uncommitted_entry_for_a_branch_goes_with_no_other(shop):
    shop.run("add", "tabs", "--text", "Indent recipes with a tab.", "--branch", SECRET, "--no-commit")
    leave(shop)
    shop.run("sync")
    assert SECRET not in history(shop)


def test_a_pushed_branchs_rows_keep_its_name(shop):
    commit_file(shop.path, "app.txt", "one\n")
    shop.git("push", "-q", "origin", SECRET)
    shop.work()
    leave(shop)
    shop.run("sync")
    assert shop.git("ls-files", f".rematch/counters/{SECRET}")


def test_a_keep_that_was_merged_ahead_of_its_rows_is_supported_once_they_follow_unnamed(shop):
    shop.work(times=4)
    shop.git("switch", "main")
    shop.git("checkout", SECRET, "--", "entries")
    shop.git("commit", "--message", "Squash the branch, after a revert took its rows")
    shop.git("branch", "-D", SECRET)

    shop.run("sync")

    assert SECRET not in history(shop)
    assert shop.json("check") == []
