"""Skills on real hosts: the agent is told where one is, and opens it when it wants to."""

import re
from pathlib import Path

import pytest

from tests.real_hosts.project import TASK

pytestmark = pytest.mark.real

STEPS = "1. Freeze the lock file.\n2. Add the package."


def test_a_skill_is_opened_on_demand_and_its_script_comes_only_with_approval(host, project, tmp_path):
    project.init(host)
    script = f"#!/bin/sh\ntouch '{tmp_path}/script-ran'"
    project.write_entry(
        "add-package", text="Packages are added in two steps.", procedure=STEPS, script=script
    )
    worktree = tmp_path / "linked"
    project.git("worktree", "add", "--quiet", "-b", "feature", str(worktree))

    with host.session(worktree) as session:
        (first,) = session.turn("Say hello.")
        skill = Path(re.search(r"`([^`]+/SKILL\.md)`", first.text.partition("in two steps.")[2])[1])
        _, after = session.turn(TASK, host.read(skill))

    assert "Freeze the lock file." not in first
    assert "Freeze the lock file." in after
    assert [path.name for path in skill.parent.iterdir()] == ["SKILL.md"]
    project.wait_for_matched(1, "add-package", cwd=worktree)
    assert "opened" in project.rematch("why", "add-package", cwd=worktree)

    project.rematch("approve", "add-package", "--yes", cwd=worktree)
    project.rematch("load", cwd=worktree)

    assert (skill.parent / "scripts/run.sh").read_text() == script + "\n"
    assert not (tmp_path / "script-ran").exists()
    assert project.git("status", "--porcelain", cwd=worktree) == ""
