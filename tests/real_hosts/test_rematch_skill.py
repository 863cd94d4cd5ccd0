"""The `/rematch` skill on real hosts: it is offered, the user calls it, and its commands end in a commit."""

import json

import pytest

from rematch_git.rules.rule import rule_id
from tests.real_hosts.drivers.base import eventually
from tests.real_hosts.project import REMATCH, TASK

pytestmark = pytest.mark.real

DESCRIPTION = "Use it only when the user asks for rematch."
HEADING = "# Find out which of this project's rules work"
RULE = "Keep the shop's name out of the terminal."


def test_the_skill_runs_through_to_a_commit_and_is_not_counted(host, project, server, tmp_path):
    (project.path / "AGENTS.md").write_text(f"- {RULE}\n")
    project.git("add", "AGENTS.md")
    project.git("commit", "--quiet", "--message", "Add a rule")
    project.init(host)
    drafts = tmp_path / "drafts.json"
    drafts.write_text(json.dumps([{"rule": rule_id(RULE), "expect": {"never": {"run": "echo shop"}}}]))
    commands = ["expect todo", f"expect try {drafts}", f"expect save {drafts}", "audit --brief"]
    # The model takes these steps only once the skill's text has reached it.
    server.script(HEADING, *(host.shell(f"{REMATCH} {each}") for each in commands), "It is checked.")

    with host.session(project.path) as session:
        first, _ = session.turn(TASK, host.shell("ls"), "Installed.")
        session.call_skill("rematch")

    assert DESCRIPTION in first or "- rematch: (file:" in first  # Codex lists no descriptions
    assert HEADING not in first
    called, listed, *_, audited = server.requests_for(HEADING)
    assert REMATCH in called
    assert rule_id(RULE) in listed
    assert "Instructions: " in audited
    assert "rematch: track 1 rule" in project.git("log", "--format=%s").splitlines()
    (digest,) = eventually(project.digests)
    assert [call.command for call in digest.calls] == ["ls"]
    assert [said.text for said in digest.inputs] == [TASK]


@pytest.mark.parametrize("host", ["omp"], indirect=True)
def test_in_print_mode_the_host_waits_for_the_skill(host, project, server):
    project.init(host)
    server.script(HEADING, host.shell("touch made"))

    host.run_once(project.path, "/rematch")

    assert (project.path / "made").exists()
