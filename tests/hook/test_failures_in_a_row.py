"""Counting failures for the hosts that send no count."""

import json

import pytest

from rematch_git.hook.failures_in_a_row import failures_before
from rematch_git.hosts import recent_calls
from rematch_git.hosts.calls import describe


class Agent:
    """Writes a transcript as Claude Code does, and asks before each call as its hook would."""

    def __init__(self, folder, agent_id=None):
        self.folder = folder
        self.payload = {"session_id": "s", "transcript_path": str(folder / "s.jsonl"), "agent_id": agent_id}
        self.path = folder / (f"s/subagents/agent-{agent_id}.jsonl" if agent_id else "s.jsonl")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.rows = 0
        self.hear("Fix the build.")

    def hear(self, content, role="user", **fields):
        self.rows += 1
        row = {"type": role, "uuid": str(self.rows), "sessionId": "s", "cwd": "/shop", **fields}
        row |= {"isSidechain": bool(self.payload["agent_id"]), "message": {"content": content}}
        with self.path.open("a") as file:
            print(json.dumps(row), file=file)

    def run(self, command, error="Exit code 2\nmake: no rule", **fields):
        """Returns the failures that were counted before the call."""
        call_id, arguments = f"call{self.rows}", {"command": command, "description": f"Try {self.rows}"}
        self.hear([{"type": "tool_use", "id": call_id, "name": "Bash", "input": arguments}], "assistant")
        payload = {**self.payload, "tool_name": "Bash", "tool_input": arguments}
        failures = failures_before(
            "claude-code", payload, *describe("Bash", arguments)[:2], 3, str(self.folder)
        )
        result = {"type": "tool_result", "tool_use_id": call_id, "is_error": bool(error), "content": error}
        self.hear([result], **fields)
        return failures


@pytest.fixture
def agent(tmp_path):
    return Agent(tmp_path)


def test_the_fourth_try_knows_of_three_failures_and_a_block_does_not_lift_that(agent):
    assert [agent.run("make") for _ in range(3)] == [0, 0, 0]
    assert [agent.run("make", "blocked", toolDenialKind="permission-rule") for _ in range(2)] == [3, 3]


@pytest.mark.parametrize(
    "between",
    [
        lambda agent: agent.run("sed -i s/a/b/ Makefile", error=""),
        lambda agent: agent.run("make all"),
        lambda agent: agent.hear("I repaired it."),
        lambda agent: agent.hear("<bash-input>touch Makefile</bash-input>"),
        lambda agent: agent.run("make", error=""),
    ],
    ids=["an edit", "another failure", "a prompt", "the user's command", "a success"],
)
def test_anything_in_between_ends_the_run(agent, between):
    for _ in range(3):
        agent.run("make")
    between(agent)

    assert agent.run("make") == 0


def test_waiting_is_not_repeating(agent):
    assert [agent.run("sleep 5; make ready") for _ in range(5)] == [0] * 5


def test_a_subagent_has_a_run_of_its_own(agent, tmp_path):
    child = Agent(tmp_path, "a1")

    counts = [(agent.run(f"echo {n}", error=""), child.run("make")) for n in range(4)]

    assert counts[-1] == (0, 3)


def test_only_the_end_of_a_long_transcript_is_read(agent, monkeypatch):
    monkeypatch.setattr(recent_calls, "TAIL_BYTES", 3_000)
    for _ in range(30):
        last = agent.run("make")

    assert 3 <= last < 10


def test_without_a_transcript_or_a_folder_to_write_in_nothing_is_counted(agent, tmp_path):
    agent.payload["transcript_path"] = None
    assert [agent.run("make") for _ in range(5)] == [0] * 5
    agent.folder = tmp_path / "absent"
    assert agent.run("make") == 0
