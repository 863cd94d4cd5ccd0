import os
import shutil
import subprocess
import sys
import tempfile
from itertools import count

import pytest

from rematch_git.store.committing import staging
from rematch_git.store.committing.commits import CannotCommit, commit, obstacle
from rematch_git.store.git import Git
from tests.plain_git import (
    attempt,
    changed_by,
    commit_file,
    git,
    new_repository,
    script,
    start_work,
    stop_in,
    work_of,
    write,
)

PATH = "ours/ü [1].txt"


@pytest.fixture
def top(tmp_path):
    top = new_repository(tmp_path / "project")
    write(top, ".git/info/exclude", "/ours/\n")
    return top


def commit_ours(top, typed=False, path=PATH):
    write(top, path, "a\nb\n")
    return commit(Git(top), {path: b"a\nb\n"}, "rematch: keep ü\n\n# counters", typed=typed)


def refused(top, cause, **options):
    before = work_of(top), attempt(top, "rev-parse", "HEAD").stdout
    with pytest.raises(CannotCommit, match=cause):
        commit_ours(top, **options)
    assert (work_of(top), attempt(top, "rev-parse", "HEAD").stdout) == before


def test_a_commit_holds_only_our_files_and_leaves_the_users_work(top):
    start_work(top)
    before = work_of(top)
    assert commit_ours(top) == git(top, "rev-parse", "HEAD")
    assert git(top, "diff-files", "--name-only") == "app.txt"
    assert changed_by(top) == [PATH]
    assert git(top, "log", "-1", "--format=%B") == "rematch: keep ü\n\n# counters"
    assert work_of(top) == before


def test_committing_the_same_files_again_makes_no_commit(top):
    assert commit_ours(top) == commit_ours(top)


def test_none_of_the_users_hooks_runs(top):
    for hook in ("pre-commit", "commit-msg", "post-commit", "reference-transaction", "post-index-change"):
        script(top, f".git/hooks/{hook}", "touch ran; exit 1")
    commit_ours(top)
    assert not (top / "ran").exists()


@pytest.mark.parametrize(
    "operation", ["merge", "squash", "rebase", "cherry-pick", "revert", "bisect", "detached"]
)
def test_nothing_is_committed_in_the_middle_of(top, operation):
    stop_in(top, operation)
    refused(top, operation, typed=True)


@pytest.mark.parametrize("lock", ["index.lock", "refs/heads/main.lock"])
def test_a_held_lock_is_respected_and_the_commit_works_later(top, lock):
    start_work(top)
    held = write(top, f".git/{lock}", "")
    refused(top, "lock")
    held.unlink()
    commit_ours(top)
    assert changed_by(top) == [PATH]


def test_nothing_is_committed_while_the_users_editor_is_open(top, tmp_path):
    commit_file(top, "app.txt", "two\n")
    editor = script(tmp_path, "editor", "echo open; read done")
    command = ["git", "-C", top, "-c", f"core.editor={editor}", "commit", "--amend"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as user:
        user.stdout.readline()
        refused(top, "git commit")
        assert obstacle(Git(new_repository(tmp_path / "elsewhere")), typed=False) is None
        user.communicate(b"\n")
    assert user.returncode == 0


def test_without_an_identity_nothing_is_committed(top, home, monkeypatch):
    monkeypatch.delenv("EMAIL", raising=False)
    write(home, ".gitconfig", "[user]\nuseConfigOnly = true\n")
    refused(top, "identity", typed=True)


def test_only_a_typed_command_makes_the_first_commit(tmp_path):
    git(tmp_path, "init", "-q")
    write(tmp_path, ".git/info/exclude", "/ours/\n")
    write(tmp_path, "app.txt", "staged\n")
    git(tmp_path, "add", "app.txt")
    refused(tmp_path, "no commit yet")
    commit_ours(tmp_path, typed=True)
    assert changed_by(tmp_path) == [PATH]
    assert git(tmp_path, "status", "--porcelain") == "A  app.txt"


def test_a_staged_version_of_our_file_is_not_overwritten(top):
    write(top, PATH, "the user's\n")
    git(top, "add", "-f", PATH)
    write(top, PATH, "a\nb\n")
    refused(top, "staged changes")


def test_crlf_is_stored_as_git_add_would(top):
    git(top, "config", "core.autocrlf", "true")
    git(top, "config", "core.safecrlf", "true")
    files = {"crlf.txt": b"a\r\n", "lf.txt": b"a\n"}
    for path, content in files.items():
        (top / path).write_bytes(content)
    commit(Git(top), files, "Both", typed=False)
    assert git(top, "rev-parse", "HEAD:crlf.txt") == git(top, "rev-parse", "HEAD:lf.txt")
    assert git(top, "status", "--porcelain") == ""


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_stays_sparse_and_loses_nothing(top, index):
    commit_file(top, "far/away.txt", "x\n")
    git(top, "sparse-checkout", "set", "--cone", index, "near")
    commit_ours(top)
    commit_ours(top, path="far/ours.txt")
    assert changed_by(top) == ["far/ours.txt"]
    assert not (top / "far/away.txt").exists()
    assert git(top, "status", "--porcelain") == ""


def test_a_linked_worktree_commits_on_its_own_branch(top, tmp_path):
    git(top, "worktree", "add", "-q", tmp_path / "linked")
    commit_ours(tmp_path / "linked")
    assert (changed_by(top, "linked"), changed_by(top, "main")) == ([PATH], ["app.txt"])


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen")
@pytest.mark.parametrize("passphrase", ["", "secret"])
def test_an_ssh_key_signs_unless_it_would_have_to_ask(top, tmp_path, monkeypatch, passphrase):
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", passphrase, "-f", tmp_path / "key"], check=True)
    start_work(top)
    for name, value in {"commit.gpgSign": "yes", "gpg.format": "ssh", "user.signingKey": "../key"}.items():
        git(top, "config", name, value)
    monkeypatch.setenv("SSH_ASKPASS", str(script(tmp_path, "ask", f"touch {tmp_path}/asked; echo secret")))
    monkeypatch.setenv("SSH_ASKPASS_REQUIRE", "force")
    if passphrase:
        refused(top, "signing failed")
        assert not (tmp_path / "asked").exists()
    before = work_of(top)
    commit_ours(top, typed=bool(passphrase))
    assert "BEGIN SSH SIGNATURE" in git(top, "cat-file", "commit", "HEAD")
    assert work_of(top) == before


@pytest.fixture
def keyring(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # short, because the agent's socket goes in it
        monkeypatch.setenv("GNUPGHOME", folder)
        yield folder
        subprocess.run(["gpgconf", "--kill", "all"], check=True)


@pytest.mark.skipif(not shutil.which("gpg-agent"), reason="needs GnuPG")
@pytest.mark.parametrize("passphrase", ["", "secret"])
def test_a_gpg_key_signs_unless_it_would_have_to_ask(top, tmp_path, keyring, passphrase):
    pinentry = script(tmp_path, "pinentry", f"touch {tmp_path}/asked")
    write(keyring, "gpg-agent.conf", f"pinentry-program {pinentry}\ns2k-count 65536\n")
    generate = ["--pinentry-mode=loopback", f"--passphrase={passphrase}", "--quick-generate-key"]
    subprocess.run(["gpg", "-q", "--batch", *generate, "Test <test@example.com>", "ed25519"], check=True)
    git(top, "config", "commit.gpgSign", "true")
    if passphrase:
        refused(top, "signing failed")
    else:
        git(top, "verify-commit", commit_ours(top))
    assert not (tmp_path / "asked").exists()


KILLED_AFTER_CALL = """
import os, sys
from rematch_git.store.committing.commits import commit
from rematch_git.store.git import Git

WRITES = {"hash-object", "read-tree", "update-index", "write-tree", "commit-tree", "update-ref", "add"}
run, left = Git.run, int(sys.argv[1])
def run_then_die(*arguments, **options):
    global left
    output = run(*arguments, **options)
    left -= not WRITES.isdisjoint(arguments)
    if not left:
        os.kill(os.getpid(), 9)
    return output
Git.run = run_then_die
commit(Git("."), {sys.argv[2]: b"a\\nb\\n"}, "Ours", typed=False)
"""


def test_a_kill_after_any_write_leaves_no_lock_and_nothing_to_revert(top, tmp_path):
    start_work(top)
    write(top, PATH, "a\nb\n")
    before = work_of(top)
    for step in count(1):
        copy = shutil.copytree(top, tmp_path / str(step))
        command = [sys.executable, "-c", KILLED_AFTER_CALL, str(step), PATH]
        if (code := subprocess.run(command, cwd=copy, env=os.environ).returncode) == 0:
            break
        assert code == -9
        assert not list((copy / ".git").rglob("*.lock"))
        assert git(copy, "diff", "--cached", "--name-only", "--diff-filter=D") == ""
        git(copy, "fsck", "--strict")
        staging.withdraw(Git(copy))
        assert work_of(copy) == before
        commit_ours(copy)
        assert git(copy, "rev-list", "--count", "HEAD") == "2"
        assert not list((copy / ".git").glob("rematch-index*"))
    assert step == 9
