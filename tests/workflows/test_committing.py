"""rematch's own commits: what waits, what comes back, and what the user never notices."""

import json
import shutil
import subprocess
import sys
from itertools import count

import pytest

from rematch_git.entries.entry import Entry
from rematch_git.setup.background_work import settle
from rematch_git.store.committing import waiting
from rematch_git.store.committing.rename_detection import respaced
from rematch_git.workflows.admit import admit
from tests.plain_git import attempt, changed_by, commit_file, git, start_work, stop_in, work_of, write
from tests.shop import ENTRY

KEEP = f"rematch: keep {ENTRY}"
TABS = "Indent every Makefile recipe with a tab character."


@pytest.fixture
def shop(shop):
    commit_file(shop.path, "app.txt", "one\n")
    shop.add_lesson()
    return shop


def committed(shop):
    return shop.counters(ENTRY, "--rev", "HEAD")


def setting(name, value):
    return (lambda shop: shop.git("config", name, value)), (lambda shop: shop.git("config", "--unset", name))


def failing_signature(shop):
    shop.git("config", "gpg.program", "false")
    shop.git("config", "commit.gpgSign", "true")


OBSTACLES = {
    "rebase": (lambda shop: stop_in(shop.path, "rebase"), lambda shop: shop.git("rebase", "--abort")),
    "lock": (
        lambda shop: write(shop.path, ".git/index.lock", ""),
        lambda shop: (shop.path / ".git/index.lock").unlink(),
    ),
    "signing": (failing_signature, lambda shop: shop.git("config", "commit.gpgSign", "false")),
    "identity": setting("user.name", ""),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_the_worker_leaves_the_users_work_alone_and_commits_later(shop, obstacle):
    begin, end = OBSTACLES[obstacle]
    if obstacle != "rebase":
        start_work(shop.path)
    begin(shop)
    before = work_of(shop.path), shop.subjects()
    shop.work(times=4, commit=False)
    settle(shop.repo)
    assert (work_of(shop.path), shop.subjects()) == before
    assert shop.entry()["status"] == "kept"
    end(shop)
    before = work_of(shop.path)
    settle(shop.repo)
    assert (work_of(shop.path), shop.subjects()[0], committed(shop)) == (before, KEEP, (4, 0, 0))


def test_the_worker_makes_no_first_commit_and_sync_makes_up_for_it(shop, tmp_path):
    git(tmp_path, "init", "-q", "unborn")
    fresh = shop.beside(tmp_path / "unborn")
    lock = write(fresh.path, ".git/index.lock", "")
    fresh.run("init", "--no-hooks", "--no-builtins")
    fresh.add_lesson()
    lock.unlink()
    fresh.work(times=4, commit=False)
    settle(fresh.repo)
    assert attempt(fresh.path, "rev-parse", "HEAD").returncode
    fresh.run("sync")
    assert fresh.subjects() == [KEEP, f"rematch: admit {ENTRY}", "rematch: set up"]
    assert fresh.git("status", "--porcelain", "--ignored") == ""


def test_an_entry_from_reflection_is_the_users_once_they_edit_it(shop):
    admit(shop.repo, Entry("tabs", TABS), by="reflection")
    assert shop.git("status", "--porcelain") == ""
    write(shop.path, "entries/tabs.yaml", f"text: {TABS}\n# half a thought\n")
    settle(shop.repo)
    assert shop.git("status", "--porcelain", "-uall") == "?? entries/tabs.yaml"


@pytest.mark.parametrize("removal", [["clean", "-fdx"], ["stash", "--all"]])
def test_a_file_that_vanishes_is_written_again_at_commit_time_and_not_before(shop, removal):
    shop.work(times=4, commit=False)
    shop.git(*removal)
    shop.run("decide", "--no-commit")
    assert shop.git("status", "--porcelain", "--ignored") == ""
    shop.run("sync")
    assert (shop.subjects()[0], committed(shop), shop.git("status", "--porcelain")) == (KEEP, (4, 0, 0), "")


@pytest.mark.parametrize("sessions", [1, 4])
def test_what_a_stash_brings_back_late_disturbs_nothing(shop, sessions):
    shop.work(times=sessions, commit=False)
    shop.git("stash", "--all")
    shop.work()
    shop.run("sync")
    shop.git("stash", "pop")
    assert shop.git("status", "--porcelain") == ""
    shop.run("sync")
    assert (committed(shop), shop.git("status", "--porcelain", "--ignored")) == ((sessions + 1, 0, 0), "")
    shop.run("check")


@pytest.mark.parametrize("mode", ["--hard", "--mixed", "--soft"])
def test_a_dropped_commit_loses_nothing(shop, mode):
    shop.work(times=4)
    shop.git("reset", mode, "HEAD~")
    shop.run("sync")
    assert (shop.subjects()[0], committed(shop), shop.git("status", "--porcelain")) == (KEEP, (4, 0, 0), "")


def test_what_another_branch_holds_waits_again_only_when_that_branch_is_deleted(shop):
    shop.git("switch", "-c", "topic")
    shop.work(times=4)
    shop.git("switch", "main")
    assert shop.json("sync")["commits"] == []
    shop.git("branch", "-D", "topic")
    shop.run("sync")
    assert (shop.subjects()[0], committed(shop)) == (KEEP, (4, 0, 0))


def test_a_sidecar_that_the_user_added_by_force_is_never_removed(shop):
    shop.work()
    shop.git("add", "-f", ".rematch")
    shop.work()
    shop.git("commit", "-m", "By hand")
    shop.work()
    shop.run("sync")
    assert (committed(shop), shop.git("status", "--porcelain")) == ((3, 0, 0), "")


def test_a_commit_in_one_worktree_leaves_no_copy_in_another(shop, tmp_path):
    shop.git("worktree", "add", tmp_path / "linked")
    shop.work()
    shop.beside(tmp_path / "linked").run("sync")
    assert shop.git("status", "--porcelain", "--ignored") == ""
    shop.git("merge", "--no-ff", "linked")
    assert committed(shop) == (1, 0, 0)


def test_the_users_own_exclusions_are_kept_and_odd_folder_names_are_hidden(shop):
    exclude = write(shop.path, ".git/info/exclude", "mine\r\nlast")
    waiting.write_file(shop.repo, "odd [1]/a*.yaml", waiting.FileKind.DECISION, b"", "")
    for name in ("mine", "last", "odd [1]/ab.yaml"):
        write(shop.path, name, "")
    assert shop.git("status", "--porcelain", "-uall") == '?? "odd [1]/ab.yaml"'
    waiting.seal(shop.repo, waiting.waiting_files(shop.repo))
    assert exclude.read_bytes() == b"mine\r\nlast\n"


def test_any_clone_restores_the_rows_that_a_revert_removed(shop, tmp_path):
    shop.work(times=2)
    shop.run("sync")
    shop.git("revert", "--no-edit", "HEAD")
    git(tmp_path, "clone", shop.path, "teammate")
    for clone in (shop, shop.beside(tmp_path / "teammate")):
        assert committed(clone) == (0, 0, 0)
        clone.run("sync")
        assert committed(clone) == (2, 0, 0)
        assert clone.json("sync")["commits"] == []


@pytest.mark.parametrize("interrupted", [False, True])
def test_reverting_a_status_commit_starts_a_new_round_in_every_clone(shop, tmp_path, interrupted):
    shop.work(times=4, interrupted=interrupted)
    assert shop.entry()["status"] == ("retired" if interrupted else "kept")
    shop.git("revert", "--no-edit", "HEAD")
    git(tmp_path, "clone", shop.path, "teammate")
    for clone in (shop, shop.beside(tmp_path / "teammate")):
        clone.run("decide")
        clone.run("decide")
        assert clone.subjects()[0] == f"rematch: revive {ENTRY}"
        assert clone.subjects()[1].startswith("Revert")
        assert (clone.entry()["status"], clone.counters()) == ("provisional", (0, 0, 0))
        clone.run("check", "--base", "HEAD~2")


def test_a_revert_is_honoured_under_another_subject(shop):
    shop.work(times=4)
    kept = shop.git("rev-parse", "HEAD")
    shop.git("revert", "--no-commit", "HEAD")
    shop.git("commit", "-m", "chore: try the lesson again", "-m", f"This reverts commit {kept}.")
    shop.run("decide")
    assert (shop.entry()["status"], shop.counters()) == ("provisional", (0, 0, 0))


def test_reverting_an_admission_removes_the_entry_for_good(shop):
    shop.git("revert", "--no-edit", "HEAD")
    assert shop.json("sync")["commits"] == shop.json("ls") == []


def test_reverting_a_revival_returns_to_the_round_before(shop):
    shop.run("retire", ENTRY)
    shop.run("revive", ENTRY)
    shop.git("revert", "--no-edit", "HEAD")
    assert (shop.json("sync")["commits"], shop.entry()["status"]) == ([], "retired")


def test_git_never_takes_a_reverted_sidecar_for_a_renamed_one(shop, tmp_path):
    shop.work()
    shop.run("sync")
    for name in ("first", "second"):
        git(tmp_path, "clone", shop.path, name)
    for name in ("first", "second"):
        clone = shop.beside(tmp_path / name)
        clone.git("revert", "--no-edit", "HEAD")
        clone.work()
        clone.git("add", "-f", ".rematch")
        clone.git("commit", "-m", "Work on")
        shop.git("pull", "--no-rebase", clone.path)
    assert committed(shop) == (2, 0, 0)


def test_git_never_takes_a_later_keep_for_the_reverted_one_renamed(shop):
    shop.run("edit", ENTRY, "--text", "Install with pnpm, since npm writes a second lock file. " * 4)
    shop.work(times=4)
    keep = shop.git("rev-parse", "HEAD")
    shop.git("branch", "topic")
    for branch in ("topic", "main"):
        shop.git("switch", branch)
        shop.git("revert", "--no-commit", keep)
        shop.git("commit", "-m", f'Revert "rematch: keep {ENTRY}"', "-m", f"On {branch}")
    shop.run("decide")
    shop.work(times=4)
    shop.git("merge", "topic")
    assert (shop.entry()["status"], shop.json("check"), shop.git("status", "--porcelain")) == ("kept", [], "")


def test_spacing_leaves_the_values_alone():
    line = json.dumps({"a,": ['b":', "c\\", ",:" * 40], "d": list(range(40))}, separators=",:").encode()
    [spaced] = respaced([line])
    assert spaced != line
    assert json.loads(spaced) == json.loads(line)


def test_every_branch_name_gets_a_folder_that_every_file_system_can_hold(shop):
    names = ["fix/cart", "Fix/Cart", "größe/修正", "aux", "team/NUL.txt", 'a"b<c>|d', "x" * 200]
    for name in names:
        shop.git("switch", "-c", name)
        shop.work("Hello.")
        shop.run("sync")
        [path] = changed_by(shop.path)
        assert json.loads(shop.repo.read(path))["branch"] == name
    paths = shop.git("ls-files", ".rematch/counters").splitlines()
    assert len({path.rpartition("/")[0].lower() for path in paths}) == len(names)
    parts = {part.partition(".")[0].lower() for path in paths for part in path.split("/")}
    assert not parts & {"aux", "nul"}
    assert all(part.isascii() and len(part) < 100 and not set(part) & set('"<>|') for part in parts)


def test_a_crlf_checkout_has_the_same_versions_and_counters_and_stays_clean(shop, tmp_path):
    shop.work(times=3)
    shop.run("sync")
    git(tmp_path, "clone", "-c", "core.autocrlf=true", shop.path, "windows")
    windows = shop.beside(tmp_path / "windows")
    assert b"\r\n" in windows.repo.read(f"entries/{ENTRY}.yaml")
    assert windows.json("ls") == shop.json("ls")
    windows.work()
    windows.run("pin", ENTRY)
    assert windows.subjects()[:2] == [f"rematch: pin {ENTRY}", KEEP]
    assert windows.git("status", "--porcelain") == ""
    assert "i/crlf" not in windows.git("ls-files", "--eol")
    windows.run("check")


KILLED_AT_WRITE = """
import os, sys
from rematch_git.store.repository import Repository
from rematch_git.workflows.committing import sync

WRITES = {"update-index", "commit-tree", "update-ref"}
left = int(sys.argv[1])
def audit(event, arguments):
    global left
    if event in ("os.rename", "os.remove") or (event == "subprocess.Popen" and WRITES & set(arguments[1])):
        left -= 1
        if not left:
            os.kill(os.getpid(), 9)
sys.addaudithook(audit)
sync(Repository.open())
"""


@pytest.mark.long
def test_a_kill_at_any_write_of_a_status_commit_loses_and_doubles_nothing(shop, tmp_path):
    shop.work(times=4, commit=False)
    shop.git("clean", "-fdx")
    start_work(shop.path)
    before = work_of(shop.path)
    for step in count(1):
        copy = shop.beside(shutil.copytree(shop.path, tmp_path / f"copy{step}"))
        code = subprocess.run([sys.executable, "-c", KILLED_AT_WRITE, str(step)], cwd=copy.path).returncode
        assert code in (0, -9)
        assert not list(copy.path.glob(".git/**/*.lock"))
        copy.run("sync")
        copy.git("fsck", "--strict")
        assert (copy.subjects(), committed(copy)) == ([KEEP, *shop.subjects()], (4, 0, 0)), step
        assert work_of(copy.path) == before, step
        if code == 0:
            break
    assert step > 8
