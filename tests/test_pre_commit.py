""".pre-commit-hooks.yaml as teams use it: pre-commit installs this repository's HEAD, through pip's index."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hooked import commit, try_commit, wait_for_watchers
from tests.plain_git import attempt, git, write
from tests.shop import ENTRY

pytestmark = pytest.mark.real
TOP = Path(__file__).parents[1]
REAL_ENVIRONMENT = dict(os.environ)  # pip's settings and cache are in the real HOME


def test_the_installed_hooks_check_entries_add_rows_and_decide_after_a_merge(shop, tmp_path, monkeypatch):
    shop.run("policy", "set", "commit", "ride")
    shop.add_lesson()
    hooks = [{"id": "rematch"}, {"id": "rematch-decide"}]
    config = {"repos": [{"repo": str(TOP), "rev": git(TOP, "rev-parse", "HEAD"), "hooks": hooks}]}
    write(shop.path, ".pre-commit-config.yaml", json.dumps(config))
    shop.git("add", ".")
    shop.git("commit", "-m", "Use pre-commit")
    shop.git("clone", ".", tmp_path / "teammate")
    teammate = shop.beside(tmp_path / "teammate")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "environments"))
    for_pip = REAL_ENVIRONMENT | {"PRE_COMMIT_HOME": os.environ["PRE_COMMIT_HOME"]}
    install = [sys.executable, "-m", "pre_commit", "install", "--install-hooks"]
    for clone in (shop, teammate):
        stages = ["-t", "pre-commit", "-t", "post-merge"]
        subprocess.run([*install, *stages], cwd=clone.path, env=for_pip, check=True)

    write(teammate.path, "entries/bad.yaml", "txet: Misspelt.\n")
    teammate.git("add", "entries")
    stopped = try_commit(teammate)
    assert stopped.returncode == 1 and "entries/bad.yaml:1: error" in stopped.stderr
    teammate.git("rm", "--force", "entries/bad.yaml")
    assert commit(teammate) == []

    teammate.run("init", "--no-hooks", "--no-builtins")
    for clone in (shop, teammate):
        clone.work(times=2)
        assert [Path(path).suffix for path in commit(clone)] == [".jsonl"]
    pulled = attempt(teammate.path, "pull", "--no-rebase", "--no-edit")
    wait_for_watchers(teammate)
    assert f"rematch: kept {ENTRY}" in pulled.stdout + pulled.stderr
