"""Rows and decisions reach Git whatever befalls the journal or a folder, unless the user removes them."""

import pytest

from tests.plain_git import write
from tests.shop import ENTRY

TABS = "Indent every Makefile recipe with a tab character."


@pytest.fixture
def shop(shop):
    shop.add_lesson()
    return shop


def lose_the_journal(shop):
    journal = shop.repo.data / "journal.db"
    journal.write_text("damaged " * 100)
    assert "journal.db away" in shop.run("sync", code=1).stderr
    journal.rename(shop.path.parent / "damaged.db")


@pytest.mark.parametrize(("before", "after"), [(2, 0), (3, 1), (4, 0)])
def test_what_waited_when_the_journal_was_moved_away_is_committed(shop, before, after):
    shop.work(times=before, commit=False)
    lose_the_journal(shop)
    for _ in range(after):
        shop.work()
    shop.run("sync")
    assert shop.entry(ENTRY, "--rev", "HEAD") == shop.entry()
    assert shop.counters() == (before + after, 0, 0)
    assert (shop.json("check"), shop.git("status", "--porcelain", "--ignored")) == ([], "")


def test_a_new_journal_takes_over_what_waited_in_another_worktree(shop, tmp_path):
    shop.git("worktree", "add", tmp_path / "linked")
    linked = shop.beside(tmp_path / "linked")
    linked.work()
    lose_the_journal(shop)
    shop.run("sync")
    assert linked.git("status", "--porcelain") == ""
    linked.run("sync")
    assert linked.counters(ENTRY, "--rev", "HEAD") == (1, 0, 0)


@pytest.mark.parametrize("blocker", ["link", "file"])
def test_something_in_the_place_of_one_entrys_folder_stops_no_counting(shop, tmp_path, blocker):
    write(shop.path, "entries/tabs.yaml", f"text: {TABS}\n")
    place, outside = shop.path / "entries/tabs", tmp_path / "outside"
    outside.mkdir()
    place.symlink_to(outside) if blocker == "link" else place.write_text("notes\n")
    shop.git("add", "entries")
    shop.git("commit", "-m", "Add tabs")

    shop.work(times=4)

    assert shop.entry(ENTRY, "--rev", "HEAD")["status"] == shop.entry("tabs")["status"] == "kept"
    assert "entries/tabs is a" in shop.run("sync", code=1).stderr
    assert "entries/tabs:1" in shop.run("doctor", code=1).stdout
    assert list(outside.iterdir()) == []
    shop.git("rm", "entries/tabs")
    shop.git("commit", "-m", "Make room")
    shop.run("sync")
    assert (shop.entry("tabs", "--rev", "HEAD")["status"], shop.json("check")) == ("kept", [])


def test_a_sidecar_that_was_removed_on_purpose_stays_removed(shop):
    shop.work()
    shop.run("sync")
    [first] = shop.git("ls-files", ".rematch/counters").splitlines()
    shop.work()
    shop.run("sync")
    shop.git("rm", first)
    shop.git("commit", "-m", "Drop a session")
    assert (shop.json("sync")["commits"], shop.counters()) == ([], (1, 0, 0))


def test_a_sidecar_that_went_with_other_work_comes_back(shop):
    shop.work()
    shop.run("sync")
    shop.git("rm", "-r", ".rematch/counters", "package.json")
    shop.git("commit", "-m", "Undo the last change")
    shop.run("sync")
    assert shop.counters(ENTRY, "--rev", "HEAD") == (1, 0, 0)
