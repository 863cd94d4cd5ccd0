"""Installation, with a stand-in for rematch that notes each call."""

import os
import subprocess
import sys

import pytest

from rematch_git.store.git import Git
from rematch_git.store.hooks import git_hooks
from tests.hooked import NODE_PROGRAMS
from tests.plain_git import attempt, commit_file, git, new_repository, script, write

OURS = "hook git pre-commit"


class Clone:
    def __init__(self, folder):
        self.top = new_repository(folder / "a project")
        self.log = write(folder, "log", "")
        self.theirs = f"echo theirs >>{self.log}"
        self.command = script(folder, "it's here/rematch", f'echo "$@" >>{self.log}')
        self.commits = 0

    def install(self):
        lines = git_hooks.install(Git(self.top), [str(self.command)])
        write(self.top, ".git/rematch/waiting", "")
        write(self.top, ".git/rematch/looked", "")
        return lines

    def calls(self):
        calls = self.log.read_text().splitlines()
        self.log.write_text("")
        return calls

    def commit(self, path="app.txt", top=None):
        self.commits += 1
        self.printed = commit_file(top or self.top, path, f"{self.commits}\n")
        return self.calls()

    def run(self, *command):
        subprocess.run(command, cwd=self.top, check=True, capture_output=True)

    def problems(self):
        return git_hooks.diagnose(Git(self.top))

    def hooks(self):
        found = (path for path in self.top.glob(".git/hooks*/*") if path.suffix != ".sample")
        return {path: (path.read_bytes(), path.lstat().st_mode) for path in found}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{NODE_PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    return Clone(tmp_path)


def test_rematch_is_started_only_when_something_waits_or_an_entry_is_staged(clone):
    assert len(clone.install()) == 3
    assert clone.install() == clone.problems() == []
    assert clone.commit() == [OURS]
    (clone.top / ".git/rematch/waiting").unlink()
    assert clone.commit() == []
    assert clone.commit("entries/a.yaml") == clone.commit(".rematch/counters/x") == [OURS]


def test_no_commit_waits_for_the_hourly_look_and_the_next_one_prints_what_it_found(clone, tmp_path):
    os.mkfifo(go := tmp_path / "go")
    script(clone.command.parent, "rematch", f'echo "$@"; exec cat {go}')
    clone.install()
    (clone.top / ".git/rematch/waiting").unlink()
    os.utime(clone.top / ".git/rematch/looked", (1, 1))

    clone.commit()
    go.write_text("")  # it was still running

    printed = [clone.printed]
    printed += [attempt(clone.top, "commit", "--allow-empty", "-m", "x").stderr for _ in range(2)]
    assert printed == ["", "hook git look\n", ""]


@pytest.mark.parametrize("value", ["docs/lessons", '"docs/lessons" # moved\r', "'docs/lessons/'"])
def test_the_hook_follows_entries_dir(clone, value):
    clone.commit("docs/lessons/a.yaml")
    write(clone.top, ".rematch/policy.yaml", f"format: 1\nentries_dir: {value}")
    clone.install()
    (clone.top / ".git/rematch/waiting").unlink()
    assert clone.commit("entries/a.yaml") == []
    assert clone.commit("docs/lessons/a.yaml") == [OURS]


def test_merges_and_rebases_start_rematch_only_when_they_bring_its_files(clone):
    for branch, path in (("counted", ".rematch/counters/x"), ("plain", "b.txt"), ("more", "entries/a.yaml")):
        git(clone.top, "switch", "-qc", branch, "main")
        clone.commit(path)
    git(clone.top, "switch", "-q", "main")
    clone.install()
    git(clone.top, "merge", "plain")
    git(clone.top, "commit", "--amend", "--no-verify", "-m", "Reworded")
    assert clone.calls() == []
    git(clone.top, "rebase", "more")
    git(clone.top, "merge", "counted")
    assert clone.calls() == ["hook git post-rewrite", "hook git post-merge"]


@pytest.mark.parametrize("body", [None, "echo Traceback >&2; exit 1", "echo Usage >&2; exit 2"])
def test_a_missing_or_broken_rematch_blocks_nothing_and_doctor_hears_of_it(clone, body):
    clone.install()
    clone.command.unlink()
    if body:
        script(clone.command.parent, "rematch", body)
    clone.commit()
    assert clone.printed == ""
    assert ("failed" if body else "is gone") in clone.problems()[0]


def test_a_refusal_stops_the_commit(clone):
    script(clone.command.parent, "rematch", "echo bad entry; exit 65")
    clone.install()
    done = attempt(clone.top, "commit", "--allow-empty", "-m", "x")
    assert (done.returncode, done.stderr) == (1, "bad entry\n")


def earlier_hook(clone, kind):
    body = f'[ "${{0##*/}}" = pre-commit ] && {clone.theirs}; exec test ! -e fail'
    if kind == "link":
        script(clone.top, "scripts/dispatch", body)
        (clone.top / ".git/hooks/pre-commit").symlink_to("../../scripts/dispatch")
    else:
        hook = script(clone.top, ".git/hooks/pre-commit", body)
        if kind == "python":
            note = f"print('theirs', file=open({str(clone.log)!r}, 'a'))"
            hook.write_text(f"#!{sys.executable}\nimport os\n{note}\nexit(os.path.exists('fail'))\n")


@pytest.mark.parametrize("kind", ["shell", "python", "link"])
def test_an_earlier_hook_runs_first_can_refuse_and_is_restored(clone, kind):
    earlier_hook(clone, kind)
    before = clone.hooks()
    clone.install()
    assert clone.install() == clone.problems() == []
    assert clone.commit() == ["theirs", OURS]
    write(clone.top, "fail", "")
    assert attempt(clone.top, "commit", "--allow-empty", "-m", "x").returncode == 1
    assert clone.calls() == ["theirs"]
    git_hooks.uninstall(Git(clone.top))
    assert clone.hooks() == before


RUNNERS = {
    "glob": '#!/bin/sh\nfor s in "$0".d/*; do [ ! -x "$s" ] || "$s" || exit; done',
    "find": '#!/bin/sh\nfor s in $(find "$0.d" -type f); do "$s" || exit; done',
    "python": f"#!{sys.executable}\nfrom glob import glob\nimport os, sys\n"
    "exit(any(map(os.system, glob(sys.argv[0] + '.d/*'))))",
}


def link_runner(clone, kind):
    script(clone.top, "tools/run", "").write_text(RUNNERS[kind])
    (clone.top / ".git/hooks/pre-commit").symlink_to("../../tools/run")


def is_refused(clone):
    return "no keys" in attempt(clone.top, "commit", "--allow-empty", "-m", "x").stderr


def add_refusal(clone):
    script(clone.top, ".git/hooks/pre-commit.d/10-refuse", "echo no keys; exit 1")


@pytest.mark.parametrize("kind", RUNNERS)
def test_a_runner_stays_where_it_is_and_runs_rematch_too(clone, kind):
    link_runner(clone, kind)
    script(clone.top, ".git/hooks/pre-commit.d/10-check", f"{clone.theirs}; test ! -e fail")

    assert "pre-commit.d/zz-rematch" in clone.install()[0]
    assert clone.install() == clone.problems() == []
    assert sorted(clone.commit()) == [OURS, "theirs"]
    add_refusal(clone)
    assert is_refused(clone)

    git_hooks.uninstall(Git(clone.top))
    assert sorted(os.listdir(clone.top / ".git/hooks/pre-commit.d")) == ["10-check", "10-refuse"]


def test_a_program_still_finds_its_module_and_settings_and_rematch_follows_it(clone):
    write(clone.top, ".git/hooks/checks.py", "from os.path import exists")
    write(clone.top, ".git/hooks/forbidden", "key.pem")
    program = "import checks, os\nname = open(os.path.dirname(__file__) + '/forbidden').read()\n"
    program += "exit('no keys' if checks.exists(name) else 0)"
    script(clone.top, ".git/hooks/pre-commit", "").write_text(f"#!{sys.executable}\n{program}")

    clone.install()

    assert (clone.commit(), clone.problems()) == ([OURS], [])
    write(clone.top, "key.pem", "")
    assert is_refused(clone)


def test_a_hook_that_would_pass_links_by_is_left_alone(clone):
    script(clone.top, "tools/run", 'for s in $(find "${0%/*}/checks" -type f); do "$s" || exit; done')
    (clone.top / ".git/hooks/pre-commit").symlink_to("../../tools/run")
    script(clone.top, ".git/hooks/checks/refuse", "echo no keys; exit 1")

    assert "Left .git/hooks/pre-commit alone" in clone.install()[0]
    assert is_refused(clone)
    assert "pre-commit will not run rematch" in clone.problems()[0]


def test_a_moved_hook_finds_files_that_come_later(clone):
    link_runner(clone, "glob")
    clone.install()
    add_refusal(clone)

    assert is_refused(clone)
    git_hooks.uninstall(Git(clone.top))
    assert is_refused(clone)
    assert not (clone.top / ".git/hooks.before-rematch").exists()


@pytest.mark.parametrize("mend", [Clone.install, lambda clone: git_hooks.repair(Git(clone.top))])
def test_a_hook_that_an_earlier_release_moved_from_its_files_is_reported_and_put_back(clone, mend):
    link_runner(clone, "find")
    clone.install()
    hook = clone.top / ".git/hooks/pre-commit"
    our_line = hook.read_text().splitlines()[-1]
    script(hook.parent, hook.name, f'"$(dirname "$0")/../"hooks.before-rematch/pre-commit\n{our_line}')
    add_refusal(clone)
    assert not is_refused(clone)
    assert "away from files" in clone.problems()[0]

    mend(clone)

    assert is_refused(clone)
    assert hook.is_symlink()


@pytest.mark.parametrize(
    "way_out", ["true && exit 0", "if true; then\n  exit\nfi", "exec true", ". ./skip.sh", "exit 0\nfalse"]
)
def test_a_tracked_hook_that_ends_early_is_reported_and_then_still_runs_rematch(clone, tmp_path, way_out):
    commit_file(clone.top, "skip.sh", "exit 0\n")
    hook = script(clone.top, ".githooks/pre-commit", clone.theirs)
    git(clone.top, "config", "core.hooksPath", ".githooks")
    clone.install()
    hook.write_text(hook.read_text().replace(clone.theirs, f"{clone.theirs}\n{way_out}"))
    assert "can end before" in clone.problems()[0]

    clone.install()

    git(clone.top, "add", ".githooks")
    assert clone.commit() == ["theirs", OURS]
    assert clone.install() == clone.problems() == []
    git(tmp_path, "clone", "-qc", "core.hooksPath=.githooks", clone.top, "teammate")
    assert (clone.commit("entries/a.yaml", tmp_path / "teammate"), clone.printed) == (["theirs"], "")


def test_rematchs_own_commits_run_no_hook_from_gits_configuration(shop, tmp_path):
    shop.git("config", "hook.mine.command", f"echo >>{tmp_path}/ran")
    for event in ("reference-transaction", "post-index-change"):
        shop.git("config", "--add", "hook.mine.event", event)
    shop.git("branch", "other")
    if not (tmp_path / "ran").exists():
        pytest.skip("this Git has no hooks in its configuration")
    (tmp_path / "ran").unlink()

    shop.add_lesson()

    assert not (tmp_path / "ran").exists()


def test_a_disabled_hook_stays_disabled(clone):
    write(clone.top, ".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    clone.install()
    assert clone.commit() == [OURS]


@pytest.mark.parametrize("ending", ["", "\nexit 0", "\nexit $?\n# the end"])
def test_tracked_hooks_get_a_line_that_a_teammate_never_notices(clone, tmp_path, ending):
    script(clone.top, ".githooks/pre-commit", clone.theirs + ending)
    git(clone.top, "add", ".githooks")
    clone.commit()
    git(clone.top, "config", "core.hooksPath", ".githooks")
    clone.install()
    assert git_hooks.files_to_commit(Git(clone.top)) == [f".githooks/{event}" for event in git_hooks.EVENTS]
    git(clone.top, "add", ".githooks")
    assert clone.commit() == ["theirs", OURS]
    assert clone.install() == git_hooks.files_to_commit(Git(clone.top)) == []
    git(tmp_path, "clone", "-qc", "core.hooksPath=.githooks", clone.top, "teammate")
    assert (clone.commit("entries/a.yaml", tmp_path / "teammate"), clone.printed) == (["theirs"], "")


def test_the_line_keeps_the_failure_of_the_line_before(clone):
    script(clone.top, ".githooks/pre-commit", "false && true")
    git(clone.top, "config", "core.hooksPath", ".githooks")
    clone.install()
    assert attempt(clone.top, "commit", "--allow-empty", "-m", "x").returncode == 1
    assert ".githooks/pre-commit" not in git_hooks.files_to_commit(Git(clone.top))


def test_hooks_shared_by_all_repositories_act_only_in_this_one(clone, home, tmp_path):
    script(home, "hooks/pre-commit", clone.theirs)
    git(home, "config", "--global", "core.hooksPath", "~/hooks")
    clone.install()
    assert clone.commit() == ["theirs", OURS]
    new_repository(tmp_path / "other")
    assert clone.calls() == ["theirs"]
    assert "for other clones" in git_hooks.uninstall(Git(clone.top))[0]
    assert clone.commit() == ["theirs"]


def test_hooks_that_are_switched_off_are_reported(clone):
    git(clone.top, "config", "core.hooksPath", os.devnull)
    assert "switched off" in git_hooks.install(Git(clone.top), ["rematch"])[0]


def test_linked_worktrees_share_the_hooks_and_doctor_checks_each(clone, tmp_path):
    clone.install()
    git(clone.top, "worktree", "add", "-q", tmp_path / "linked")
    assert clone.commit(top=tmp_path / "linked") == [OURS]
    git(clone.top, "config", "extensions.worktreeConfig", "true")
    git(tmp_path / "linked", "config", "--worktree", "core.hooksPath", "elsewhere")
    [problem] = clone.problems()
    assert "linked, pre-commit, post-merge, post-rewrite will not run" in problem


@pytest.mark.parametrize("framework_first", [True, False])
def test_the_pre_commit_framework_and_rematch_survive_each_others_installation(clone, framework_first):
    hook = f"{{id: t, name: t, entry: sh -c '{clone.theirs}', language: system}}"
    commit_file(clone.top, ".pre-commit-config.yaml", f"repos:\n- repo: local\n  hooks: [{hook}]\n")
    framework = (sys.executable, "-m", "pre_commit")
    if framework_first:
        clone.run(*framework, "install")
    clone.install()
    clone.run(*framework, "install")
    assert sorted(clone.commit()) == [OURS, "theirs"]
    assert clone.problems() == []
    git_hooks.repair(Git(clone.top))
    assert clone.commit() == ["theirs", OURS]
    clone.run(*framework, "uninstall")
    assert clone.commit() == [OURS]


@pytest.mark.real
@pytest.mark.parametrize("ending", ["", " && exit 0"])
def test_husky_runs_rematch_after_lint_staged(clone, tmp_path, ending):
    write(clone.top, ".lintstagedrc.json", f'{{"*.txt": "sh -c \'{clone.theirs}\'"}}')
    write(clone.top, ".husky/pre-commit", "lint-staged" + ending)
    git(clone.top, "add", ".")
    clone.commit()
    clone.run("husky")
    clone.install()
    clone.run("husky")
    assert git_hooks.files_to_commit(Git(clone.top)) == [f".husky/{event}" for event in git_hooks.EVENTS]
    git(clone.top, "add", ".")
    assert clone.commit() == ["theirs", OURS]
    assert clone.problems() == []
    git(clone.top, "worktree", "add", "-q", tmp_path / "linked")
    assert "npx husky" in clone.problems()[0]


@pytest.mark.real
@pytest.mark.parametrize("lefthook_first", [True, False])
@pytest.mark.parametrize("personal", [None, "# mine\ncolors: false\n"])
def test_lefthook_and_rematch_survive_each_others_installation(clone, tmp_path, lefthook_first, personal):
    settings = f"pre-commit:\n  jobs:\n    - run: {clone.theirs}\npost-merge:\n  jobs:\n    - run: 'true'\n"
    commit_file(clone.top, "lefthook.yml", settings)
    local = write(clone.top, "lefthook-local.yml", personal) if personal else clone.top / "lefthook-local.yml"
    if lefthook_first:
        clone.run("lefthook", "install")
    clone.install()
    assert clone.commit().count(OURS) == 1
    clone.run("lefthook", "install")
    assert sorted(clone.commit()) == [OURS, "theirs"]
    assert git(clone.top, "status", "--porcelain") == ""
    git(clone.top, "worktree", "add", "-q", tmp_path / "linked")
    assert "linked" in clone.problems()[-1]
    git_hooks.repair(Git(tmp_path / "linked"))
    assert sorted(clone.commit("entries/a.yaml", tmp_path / "linked")) == [OURS, "theirs"]
    git(clone.top, "merge", "linked")
    assert clone.calls() == ["hook git post-merge"]
    assert clone.problems() == []
    git_hooks.uninstall(Git(clone.top))
    assert clone.commit() == ["theirs"]
    assert (local.read_text() if local.exists() else None) == personal
