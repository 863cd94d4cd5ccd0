"""Claude Code, headless in a fresh clone, by the steps in docs/teams.md."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.real_hosts.drivers.base import PATIENCE
from tests.real_hosts.project import ENTRY, LESSON, REMATCH, TASK

pytestmark = [pytest.mark.real, pytest.mark.parametrize("host", ["claude-code"], indirect=True)]
PAGE = (Path(__file__).parents[2] / "docs/teams.md").read_text().partition("\n## Agents in CI\n")[2]
RUN, PUSH = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)[:2]


def test_a_headless_run_is_blocked_and_counts_once(host, project, server, home, tmp_path):
    project.rematch("init", "--no-hooks", "--no-builtins")
    project.add_lesson()
    project.rematch("add", "no-touch", "--text", "Never run touch.", "--never", "touch", "--enforce", "block")
    project.git("clone", "--bare", ".", str(tmp_path / "origin"))
    for name in ("ci", "elsewhere"):
        project.git("clone", "--depth=1", (tmp_path / "origin").as_uri(), str(tmp_path / name))
    ci, elsewhere, stream = tmp_path / "ci", tmp_path / "elsewhere", tmp_path / "run.jsonl"
    project.git("switch", "--detach", cwd=ci)
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    variables = host.environment | {"TASK": TASK, "RUNNER_TEMP": str(tmp_path), "GITHUB_RUN_ID": "7"}
    variables["PATH"] += os.pathsep + os.path.dirname(REMATCH)

    def step(script):
        settings = {"cwd": ci, "env": variables, "stdin": subprocess.DEVNULL, "timeout": PATIENCE}
        done = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, **settings)
        assert done.returncode == 0, done.stdout + done.stderr

    server.script("Look around", host.shell("touch theirs"), host.report("Stopped."))
    server.script(TASK, host.shell("touch ours"), *host.delegate("Look around"), "Done.")
    step(RUN)

    requests = server.requests_for(TASK)
    assert LESSON in requests[0] and "rematch blocked this call" in requests[1]
    assert project.git("status", "--porcelain", cwd=ci) == ""
    [transcript] = home.glob(".claude/projects/*/*.jsonl")
    assert "1 counted before" in project.rematch("count", "--no-commit", str(transcript), cwd=ci)
    assert [project.entry(name, ci)["matched"] for name in (ENTRY, "no-touch")] == [1, 1]

    step(PUSH)

    # Another machine has only the action's file, which lacks the prompt, and then gets the pushed row too.
    shutil.rmtree(home / ".claude/projects")
    listed = tmp_path / "claude-execution-output.json"
    listed.write_text(json.dumps(list(map(json.loads, stream.read_text().splitlines())), indent=2))
    assert "Counted 1 session" in project.rematch("count", "--no-commit", str(listed), cwd=elsewhere)
    assert [project.entry(name, elsewhere)["matched"] for name in (ENTRY, "no-touch")] == [0, 1]
    project.git("pull", "--ff-only", "origin", "rematch/run-7", cwd=elsewhere)
    assert [project.entry(name, elsewhere)["matched"] for name in (ENTRY, "no-touch")] == [1, 1]
    assert "No errors" in project.rematch("check", "--base", "origin/main", cwd=elsewhere)
