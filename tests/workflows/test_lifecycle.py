import sys

import pytest

from tests.shop import CORRECTION, ENTRY, LESSON, TASK


@pytest.fixture(autouse=True)
def lesson(shop):
    shop.add_lesson()


def test_retire_commits_a_decision_and_deletes_nothing(shop):
    shop.work()

    shop.run("retire", ENTRY, "--reason", "We moved to bun.")

    assert shop.subjects()[0] == f"rematch: retire {ENTRY}"
    assert shop.entry(ENTRY, "--rev", "HEAD")["status"] == "retired"
    assert shop.counters(ENTRY, "--rev", "HEAD") == (1, 0, 0)
    assert "already" in shop.run("retire", ENTRY).stdout


def test_revive_starts_a_round_from_zero_that_old_sessions_do_not_reach(shop):
    late = shop.session(TASK, CORRECTION)
    shop.work(TASK, CORRECTION, times=2)

    shop.run("revive", ENTRY)
    shop.run("count", late)

    assert shop.subjects()[0] == f"rematch: revive {ENTRY}"
    assert (shop.entry()["status"], shop.entry()["round"], shop.counters()) == ("provisional", 2, (0, 0, 0))
    shop.work(times=4)
    assert shop.entry()["status"] == "kept"


def test_revive_passes_the_gate(shop):
    assert "only a retired or dormant" in shop.run("revive", ENTRY, code=1).stderr
    shop.run("retire", ENTRY)
    shop.run("add", "tabs", "--text", "Indent with tabs.")
    shop.run("policy", "caps", "set", "provisional_per_branch", "1")

    assert "provisional_per_branch" in shop.run("revive", ENTRY, code=1).stderr


def test_a_pinned_entry_is_counted_and_decided_only_once_unpinned(shop):
    version = shop.entry()["version"]
    shop.run("pin", ENTRY)
    shop.work(TASK, CORRECTION, times=3)
    assert (shop.entry()["status"], shop.entry()["version"]) == ("provisional", version)
    assert shop.counters() == (3, 3, 0)

    shop.run("unpin", ENTRY)
    shop.run("decide")

    assert shop.subjects()[:3] == [f"rematch: {verb} {ENTRY}" for verb in ("retire", "unpin", "pin")]


def test_pinning_a_retired_entry_loads_it_again(shop):
    shop.run("retire", ENTRY)

    shop.run("pin", ENTRY)

    assert LESSON in shop.run("load").stdout
    assert shop.entry(ENTRY, "--rev", "HEAD")["pinned"]


def test_a_change_to_a_file_with_the_users_own_edits_is_left_to_them(shop):
    file = shop.path / f"entries/{ENTRY}.yaml"
    file.write_text(file.read_text() + "# Ask the team first.\n")
    head = shop.git("rev-parse", "HEAD")

    assert "left to you" in shop.run("pin", ENTRY).stdout

    assert shop.git("rev-parse", "HEAD") == head
    assert shop.entry()["pinned"]
    assert "# Ask the team first." in file.read_text()


def test_promote_keeps_counters_and_respects_the_cap_on_shared_entries(shop):
    shop.git("switch", "--create", "release")
    shop.run("add", "frozen", "--text", "Add no migrations.", "--branch", "release")
    shop.work(times=4)
    shop.run("policy", "caps", "set", "kept_general", "1")
    assert "kept_general" in shop.run("promote", "frozen", code=1).stderr
    shop.run("policy", "caps", "set", "kept_general", "2")

    shop.run("promote", "frozen")

    row = shop.entry("frozen", "--rev", "HEAD")
    assert (row["branch"], row["status"], row["matched"]) == (None, "kept", 4)


def test_only_an_edit_of_what_it_says_or_when_it_applies_restarts_the_trial(shop):
    shop.work(times=4)

    shop.run("edit", ENTRY, "--reason", "Two lock files drift apart.")
    assert (shop.entry()["status"], shop.subjects()[0]) == ("kept", f"rematch: edit {ENTRY}")

    shop.run("edit", ENTRY, "--stems", "install,add")
    assert (shop.entry()["status"], shop.counters()) == ("provisional", (0, 0, 0))
    assert shop.git("status", "--porcelain", "--ignored") == ""


def appending(tmp_path, monkeypatch, line):
    script = tmp_path / "editor.py"
    script.write_text(f"import sys\nwith open(sys.argv[1], 'a') as file: file.write({line!r})")
    monkeypatch.setenv("GIT_EDITOR", f"{sys.executable} {script}")


def test_edit_opens_gits_editor(shop, tmp_path, monkeypatch):
    appending(tmp_path, monkeypatch, "domain: tooling\n")

    shop.run("edit", ENTRY)

    assert shop.entry(ENTRY, "--rev", "HEAD")["domain"] == "tooling"


def test_a_refused_edit_changes_nothing_and_is_not_lost(shop, tmp_path, monkeypatch):
    appending(tmp_path, monkeypatch, "domian: tooling\n")

    message = shop.run("edit", ENTRY, code=1).stderr

    (draft,) = shop.path.glob(".git/rematch/drafts/*")
    assert "domain" in message
    assert str(draft) in message
    assert "domian: tooling" in draft.read_text()
    assert shop.git("status", "--porcelain") == ""


def test_a_replaced_entry_is_dormant_only_while_its_successor_is_kept(shop):
    shop.work(times=4)
    shop.run("add", "use-bun", "--text", "Install packages with bun.", "--replaces", ENTRY)
    assert shop.entry()["status"] == "kept"

    shop.work(times=4)
    assert (shop.entry()["status"], shop.entry()["replaced_by"]) == ("dormant", "use-bun")
    assert "rollback" in shop.run("revive", ENTRY, code=1).stderr

    shop.run("retire", "use-bun")
    assert shop.entry()["status"] == "kept"


@pytest.mark.parametrize("setting", ["normal", "no"])
def test_an_untracked_entry_is_the_users_to_commit_whatever_git_status_shows(shop, setting):
    shop.git("config", "status.showUntrackedFiles", setting)
    (shop.path / "entries/tabs.yaml").write_text("text: Indent with tabs.\n")

    assert "left to you" in shop.run("pin", "tabs").stdout
    assert shop.git("ls-files", "entries/tabs.yaml") == ""


def test_decisions_that_wait_for_an_uncommitted_entry_say_so(shop):
    (shop.path / "entries/tabs.yaml").write_text("text: Indent with tabs.\n")
    line = "wait until you commit entries/tabs.yaml"

    assert line in shop.run("count", *[shop.session("Explain the cart.") for _ in range(4)]).stdout
    assert line in shop.run("sync").stdout
    report = shop.run("doctor", code=1).stdout
    assert line in report
    assert "`rematch sync` commits them" not in report

    shop.git("add", "entries/tabs.yaml")
    shop.git("commit", "--message", "Add a lesson")
    assert line not in shop.run("sync").stdout
    assert shop.entry("tabs", "--rev", "HEAD")["status"] == "kept"
