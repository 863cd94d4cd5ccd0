import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from rematch_git.store.file_history import FileHistory
from rematch_git.store.git import Git
from rematch_git.store.location import locate
from rematch_git.store.trees import RevisionTree
from tests.plain_git import commit_file, git, write

FILES = {f"rows/branch-{number}/a.jsonl": f"{number}\n" for number in range(5)}


@pytest.fixture
def blobless(tmp_path):
    origin = tmp_path / "origin"
    git(tmp_path, "init", "origin")
    git(origin, "config", "uploadpack.allowFilter", "true")
    for path, text in FILES.items():
        write(origin, path, text)
    git(origin, "add", ".")
    git(origin, "commit", "--message=Rows")
    git(tmp_path, "clone", "--filter=blob:none", "--no-checkout", origin.as_uri(), "clone")
    return tmp_path / "clone"


def fetches(clone):
    """Each leaves a pack, as the clone itself did."""
    return len(list(clone.glob(".git/objects/pack/*.pack"))) - 1


def test_a_folder_is_fetched_at_once(blobless):
    tree = RevisionTree(Git(blobless), "HEAD")

    assert {path: data.decode() for path, data in tree.read(tree.listing("rows"))} == FILES
    assert fetches(blobless) == 1


def test_of_a_past_revision_only_the_file_that_is_read_is_fetched(blobless):
    past = FileHistory(locate(str(blobless))).at("HEAD")

    assert (past.names, past.text("rows/branch-3/a.jsonl")) == (tuple(FILES), "3\n")
    assert fetches(blobless) == 1


def test_no_everyday_command_fetches_in_a_treeless_clone(shop):
    for number in range(3):
        write(shop.path, f"old{number}/a.py", "")
        write(shop.path, ".claude/rules/a.md", "---\npaths: gone/**\n---\n- Never run `git reset`.\n")
        write(shop.path, "CLAUDE.md", f"- Run `make lint{number}` before committing.\n- Read README.md.\n")
        shop.git("add", "--all")
        shop.git("commit", "--message", "Revert nothing")
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.beside(shop.path.parent / "clone")
    shop.git("clone", "--filter=tree:0", shop.path.as_uri(), str(clone.path))
    before = fetches(clone.path)
    clone.run("init", "--no-hooks")
    clone.run("audit", "--track")
    clone.run("count", clone.save(clone.start().call("bash", command="git commit -m x").reply()))
    for command in ("sync", "ls", "report", "trim", "trim --check", "expect todo", "check"):
        clone.run(*command.split())
    audit = clone.json("audit")
    assert fetches(clone.path) == before
    assert any("partial clone" in note for note in audit["notes"])


def test_hooks_fetch_nothing_and_a_block_waits_until_a_command_has(shop):
    guard = {"text": "Ask before you run things.", "guard": {"action": "block", "command": "ls"}}
    commit_file(shop.path, "entries/tidy.yaml", json.dumps(guard))
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.beside(shop.path.parent / "clone")
    shop.git("clone", "--filter=blob:none", shop.path.as_uri(), str(clone.path))
    clone.run("init", "--no-hooks")
    commit_file(shop.path, "entries/other.yaml", json.dumps({"text": "Keep the changelog short."}))
    clone.git("branch", "--move", "work")  # only `origin/main` is left to vouch for the block
    clone.git("fetch")
    with (clone.path / "entries/tidy.yaml").open("a") as entry:
        entry.write("\n")
    before = fetches(clone.path)

    def hook(event):
        call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
        request = {"hook_event_name": event, "session_id": "s1", "cwd": str(clone.path), **call}
        command = [sys.executable, "-m", "rematch_git", "hook", "claude-code"]
        done = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True, check=True)
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                while {"rematch_git.hook.worker", str(clone.path.resolve())} <= set(process.cmdline()):
                    time.sleep(0.01)
        return done.stdout

    assert guard["text"] in hook("SessionStart")
    assert '"deny"' not in hook("PreToolUse")
    assert fetches(clone.path) == before
    assert "needs no approval" in clone.run("approve", "tidy", code=1).stderr
    assert '"deny"' in hook("PreToolUse")
