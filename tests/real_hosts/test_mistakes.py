"""From a mistake that nobody complained of to a decision, on a real host."""

import json

import pytest

from tests.real_hosts.drivers.base import eventually

pytestmark = [pytest.mark.real, pytest.mark.parametrize("host", ["pi"], indirect=True)]

TASK = "Show what has changed."
WRONG, RIGHT = "git status --stat 2>&1 | head", "git status --short"
ENTRY = "no-git-status-stat"


@pytest.mark.parametrize(("command", "sessions", "verb"), [(RIGHT, 4, "keep"), (WRONG, 2, "retire")])
def test_a_repeated_error_becomes_a_proposal_and_then_a_decision(host, project, command, sessions, verb):
    project.init(host)
    for _ in range(3):
        host.converse(project.path, TASK, host.shell(WRONG), host.shell(RIGHT), "Nothing.")
    eventually(lambda: len(project.digests()) == 3)

    (proposal,) = json.loads(project.rematch("proposals", "--json"))
    assert (proposal["id"], proposal["origin"]) == (ENTRY, "mistake")
    project.rematch("accept", ENTRY)
    for _ in range(sessions):
        requests = host.converse(project.path, TASK, host.shell(command), "Nothing.")
        assert f"Run `{RIGHT}` instead" in requests[0]

    project.wait_for_commit(f"rematch: {verb} {ENTRY}")
