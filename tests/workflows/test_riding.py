"""What the pre-commit hook adds to the user's commits, through real Git and the real hook."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from pre_commit.clientlib import load_manifest

from rematch_git.entries.rows import UNNAMED
from rematch_git.store.formats.sidecars import folder_of
from tests import hooked
from tests.hooked import commit, try_commit
from tests.plain_git import attempt, changed_by, git, script, start_work, stop_in, work_of, write
from tests.shop import ENTRY, LESSON


@pytest.fixture
def shop(plain_shop, tmp_path):
    """With hooks, a remote, and so `commit: ride`."""
    git(tmp_path, "init", "-q", "--bare", "remote")
    write(plain_shop.path, "app.txt", "one\n")
    plain_shop.git("add", ".")
    plain_shop.git("commit", "-m", "Start the app")
    plain_shop.git("remote", "add", "origin", tmp_path / "remote")
    plain_shop.run("init", "--no-builtins")
    plain_shop.add_lesson()
    plain_shop.git("push", "-u", "origin", "main")
    return plain_shop


def folders(paths):
    return [path.rpartition("/")[0].removeprefix(".rematch/counters/") for path in paths]


def test_rows_and_a_decision_ride_once_and_the_hook_says_so(shop):
    for _ in range(2):
        shop.work(times=2, commit=False)
    assert shop.git("status", "--porcelain") == ""
    assert try_commit(shop).stderr == f"rematch: added to this commit: keep {ENTRY}, 4 counter rows\n"
    assert folders(changed_by(shop.path)) == ["main", f"entries/{ENTRY}", ""]
    assert shop.entry(ENTRY, "--rev", "HEAD") == shop.entry()
    assert not (shop.repo.data / "waiting").exists()
    assert "rematch" not in (shop.path / ".git/info/exclude").read_text()
    assert commit(shop) == []


def test_commit_all_takes_the_rows_and_other_commits_leave_them(shop):
    commit(shop)
    shop.work()
    assert attempt(shop.path, "commit", "-m", "Nothing").returncode == 1
    assert commit(shop, "--amend", "--no-edit") == []
    write(shop.path, "app.txt", "two\n")
    shop.git("commit", "-m", "Only this", "app.txt")
    assert (changed_by(shop.path), shop.git("status", "--porcelain")) == (["app.txt"], "")
    shop.git("commit", "--allow-empty", "-m", "Empty")
    assert changed_by(shop.path) == []
    write(shop.path, "app.txt", "three\n")
    shop.git("commit", "-am", "All")
    hooked.wait_for_watchers(shop)
    assert (folders(changed_by(shop.path)), shop.git("status", "--porcelain")) == (["main", ""], "")


@pytest.mark.parametrize("options", [["-m", "Refused"], ["-am", "Refused"]])
def test_an_aborted_commit_leaves_the_index_as_it_was_and_the_rows_waiting(shop, options):
    shop.work()
    start_work(shop.path)
    before = work_of(shop.path)
    refusal = script(shop.path, ".git/hooks/commit-msg", "exit 1")
    assert "1 counter row" in attempt(shop.path, "commit", *options).stderr
    assert work_of(shop.path) == before  # whoever reads Git's output has waited for the tidying too
    refusal.unlink()
    shop.work()
    assert folders(commit(shop)) == ["main"]
    assert shop.counters(ENTRY, "--rev", "HEAD") == (2, 0, 0)


def test_a_hook_that_pipes_rematchs_output_does_not_hang_the_commit(shop):
    shop.work()
    script(shop.path, ".git/hooks/pre-commit", "sh .git/rematch/git-hook pre-commit | cat")
    write(shop.path, "app.txt", "two\n")
    done = subprocess.run(["git", "commit", "-am", "Piped"], cwd=shop.path, capture_output=True, timeout=60)
    hooked.wait_for_watchers(shop)
    assert b"1 counter row" in done.stderr


def test_a_session_counted_while_the_editor_is_open_waits_for_the_next_commit(shop, tmp_path):
    shop.work()
    editor = script(
        tmp_path, "editor", f'{sys.executable} -m rematch_git count {shop.session()}; echo Message >"$1"'
    )
    assert try_commit(shop, "--edit", GIT_EDITOR=str(editor)).returncode == 0
    assert (shop.counters(ENTRY, "--rev", "HEAD"), shop.git("status", "--porcelain")) == ((1, 0, 0), "")
    commit(shop)
    assert shop.counters(ENTRY, "--rev", "HEAD") == (2, 0, 0)


def test_rows_keep_to_their_branch_unless_it_is_the_default_or_gone_or_three_days_pass(shop):
    shop.work("Hello.")
    for branch in ("slow", "gone", "here"):
        shop.git("switch", "-c", branch)
        shop.work("Hello.")
    assert folders(commit(shop)) == ["here", "main"]
    shop.git("branch", "-D", "gone")
    assert folders(commit(shop)) == [folder_of(UNNAMED)]
    assert shop.json("sync")["other_branches"] == ["slow"]
    shop.wait(days=3)
    assert folders(commit(shop)) == [folder_of(UNNAMED)]
    assert shop.json("sync")["other_branches"] == []


def test_a_decision_brings_its_rows_from_other_branches_in_one_sidecar_each(shop):
    shop.git("switch", "-c", "first")
    for _ in range(2):
        shop.work()
        commit(shop)
    shop.git("push", "origin", "first")
    shop.git("switch", "-c", "second", "main")
    shop.work(times=2, commit=False)
    assert folders(commit(shop)) == ["first", "second", f"entries/{ENTRY}"]
    shop.run("check", "--base", "main")
    shop.git("merge", "first")
    assert shop.counters(ENTRY, "--rev", "HEAD") == (4, 0, 0)


def test_a_hand_written_entry_takes_its_admission_along_and_a_bad_one_stops_the_commit(shop):
    write(shop.path, "entries/tabs.yaml", "text: Indent every Makefile recipe with a tab character.\n")
    shop.work()
    assert folders(commit(shop)) == ["main"]
    write(shop.path, "entries/bad.yaml", "txet: Misspelt.\n")
    shop.git("add", "entries")
    refused = try_commit(shop)
    assert refused.returncode == 1
    assert "entries/bad.yaml:1: error" in refused.stderr
    shop.git("rm", "-f", "entries/bad.yaml")
    assert folders(commit(shop)) == ["entries", "entries/tabs"]


def test_the_admission_of_an_abandoned_draft_stops_waiting(shop):
    draft = write(
        shop.path, "entries/tabs.yaml", "text: Indent every Makefile recipe with a tab character.\n"
    )
    shop.run("decide")
    draft.unlink()
    shop.wait(days=4)
    assert commit(shop) == []
    assert not (shop.repo.data / "waiting").exists()
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_a_change_held_back_rides_unless_the_user_has_edited_the_file_since(shop):
    shop.run("pin", ENTRY, "--no-commit")
    assert commit(shop) == [f"entries/{ENTRY}.yaml"]
    shop.run("unpin", ENTRY, "--no-commit")
    write(shop.path, f"entries/{ENTRY}.yaml", f"text: {LESSON} Half a thou\n")
    assert commit(shop) == []


def test_nothing_rides_into_a_branch_from_before_rematch_or_a_merge(shop):
    shop.work()
    shop.git("switch", "-c", "old", "main~2")
    assert commit(shop) == []
    shop.git("switch", "main")
    shop.git("merge", "--no-commit", "--no-ff", "old")
    assert commit(shop) == []
    assert folders(commit(shop)) == ["main"]


def test_nothing_rides_in_the_middle_of_a_rebase(shop):
    stop_in(shop.path, "rebase")
    shop.work()
    shop.git("add", "app.txt")
    assert commit(shop) == []


def test_a_pull_decides_on_the_merged_counters_and_main_stays_a_fast_forward(shop, tmp_path):
    git(tmp_path, "clone", "remote", "teammate")
    teammate = shop.beside(tmp_path / "teammate")
    teammate.run("init")
    for clone in (shop, teammate):
        clone.work(times=2)
    commit(teammate)
    teammate.git("push")
    assert f"rematch: kept {ENTRY}" in attempt(shop.path, "pull", "--ff-only").stderr
    assert shop.git("status", "--porcelain", "--branch") == "## main...origin/main"
    shop.git("switch", "-c", "topic")
    assert folders(commit(shop)) == ["main", f"entries/{ENTRY}"]
    shop.git("push", "origin", "topic:main")
    shop.git("switch", "main")
    shop.git("pull", "--ff-only")
    assert shop.entry(ENTRY, "--rev", "main")["status"] == "kept"


@pytest.mark.parametrize("verb", ["merge", "rebase"])
def test_under_auto_the_decision_is_committed_once_git_has_finished(shop, tmp_path, verb):
    shop.run("policy", "set", "commit", "auto")
    git(tmp_path, "clone", shop.path, "teammate")
    for clone in (shop, teammate := shop.beside(tmp_path / "teammate")):
        clone.work(times=2)
        clone.run("sync")
    shop.git("fetch", teammate.path)
    shop.git(verb, "FETCH_HEAD")
    hooked.wait_for_watchers(shop)
    assert (shop.subjects()[0], shop.git("status", "--porcelain")) == (f"rematch: keep {ENTRY}", "")


def test_a_failure_of_rematch_does_not_stop_the_commit(shop):
    shop.work()
    (shop.repo.data / "journal.db").write_text("damaged " * 100)
    assert try_commit(shop).returncode == 0


def test_the_shipped_pre_commit_hook_checks_and_rides_but_stages_nothing_without_a_commit(shop, monkeypatch):
    """The manifest's hook as a local one, which needs no index. tests/test_pre_commit.py installs it."""
    manifest = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
    hooks = [hook | {"language": "system"} for hook in load_manifest(manifest)]
    write(shop.path, ".pre-commit-config.yaml", json.dumps({"repos": [{"repo": "local", "hooks": hooks}]}))
    shop.git("add", ".")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    subprocess.run(["pre-commit", "install", "--overwrite"], cwd=shop.path, check=True)
    shop.work()
    subprocess.run(["pre-commit", "run"], cwd=shop.path, check=True)
    assert shop.git("status", "--porcelain") == "A  .pre-commit-config.yaml"
    assert folders(commit(shop)) == ["main"]
    write(shop.path, "entries/bad.yaml", "txet: Misspelt.\n")
    shop.git("add", "entries")
    assert try_commit(shop).returncode == 1


@pytest.mark.real
@pytest.mark.parametrize("manager", [["husky"], ["lefthook", "install", "--force"]])
def test_rows_ride_under_a_hook_manager_whose_linter_never_sees_them(shop, monkeypatch, manager):
    monkeypatch.setenv("PATH", str(hooked.NODE_PROGRAMS), prepend=":")
    linter = "sh -c 'echo $@ >>../linted' sh"
    write(shop.path, ".husky/pre-commit", "lint-staged\n")
    write(shop.path, ".lintstagedrc.json", json.dumps({"*": linter}))
    if manager[0] == "lefthook":
        jobs = [{"run": f"{linter} {{staged_files}}"}]
        write(shop.path, "lefthook.yml", json.dumps({"pre-commit": {"jobs": jobs}}))
    shop.git("add", ".")
    commit(shop)
    for _ in range(2):  # a manager writes its hooks anew at every `npm install`
        subprocess.run(manager, cwd=shop.path, check=True)
        shop.run("init")
        shop.work()
        assert folders(commit(shop)) == ["main"]
    shop.work()
    subprocess.run(manager, cwd=shop.path, check=True)
    linted = (shop.path.parent / "linted").read_text()
    assert folders(commit(shop)) == ["main"]
    assert (linted.count("work-"), ".jsonl" in linted) == (2, False)
    assert shop.git("status", "--porcelain") == ""
