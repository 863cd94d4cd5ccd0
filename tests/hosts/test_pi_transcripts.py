"""What the newer pi, and its extension for subagents, add to a session's file."""

import pytest

from rematch_git.reporting.trace import trace
from rematch_git.sessions.session import Call
from tests.hosts.transcript_files import of_kind, read, recording, records, write

PARENT = "2026-12-25T10-00-00-000Z_parent"
LATER = "2030-01-01T00:00:00.000Z"
DELEGATED = (
    "Task: You are a delegated subagent running from a fork of the parent session.\n\nTask:\nNo, redo it."
)


def message(role, **fields):
    return {"type": "message", "timestamp": LATER, "message": {"role": role, **fields}}


def working_on(prompt, copied=()):
    header = {"type": "session", "id": "child", "cwd": "/srv/code/shop", "timestamp": LATER}
    call = {"type": "toolCall", "id": "own", "name": "bash", "arguments": {"command": "make lint"}}
    return [
        header | ({"parentSession": f"/sessions/{PARENT}.jsonl"} if copied else {}),
        *copied,
        message("user", content=prompt),
        message("assistant", content=[call]),
        message("toolResult", toolCallId="own"),
    ]


def test_the_calls_of_a_script_stand_for_it():
    calls = of_kind(read(recording("pi", "codemode")), Call)
    assert [(call.command or (*call.read, *call.changed, call.tool)[0], call.ending) for call in calls] == [
        ("echo broken; exit 3", "error"),
        ("grep absent a.txt", "nothing-found"),
        ("seq 400; exit 2", "error"),
        ("touch denied", "blocked"),
        ("touch warned", "ok"),
        ("gone", "error"),
        ("a.txt", "ok"),
        ("src/cart.js", "ok"),
        ("src/big.js", "ok"),  # pi kept only the start of its arguments
        ("touch denied", "blocked"),
        ("gone", "error"),
        ("codemode", "error"),  # a script that called nothing, and threw
        ("touch denied", "blocked"),
        ("exit 4", "error"),
    ]


def test_records_of_usage_and_edited_context_change_nothing(tmp_path):
    more = [{"type": "usage", "kind": "cache_warm"}, {"type": "context_edit", "replacement": None}]
    assert read(write(tmp_path / "a.jsonl", records("pi", "clean") + more)) == read(recording("pi", "clean"))


@pytest.mark.parametrize(
    ("prompt", "parent", "own_inputs"),
    [(DELEGATED, "parent", []), ("Task: redo it.", None, ["Task: redo it."])],
)
def test_a_fork_that_an_agent_gave_a_task_is_a_subagent(tmp_path, prompt, parent, own_inputs):
    traced = trace(str(write(tmp_path / "fork.jsonl", working_on(prompt, records("pi", "clean")[1:]))))
    assert traced.parent == parent
    assert [said.text for said in traced.inputs if not said.inherited] == own_inputs


def test_subagents_below_a_session_join_it_without_what_they_copied(tmp_path):
    parent = write(tmp_path / f"{PARENT}.jsonl", records("pi", "clean"))
    fresh = write(tmp_path / PARENT / "96dfe478/run-0/session.jsonl", working_on("Task: lint."))
    write(tmp_path / PARENT / "forks/1/a.jsonl", working_on(DELEGATED, records("pi", "clean")[1:]))
    write(tmp_path / PARENT / "events.jsonl", [{"type": "started"}])

    delegated = [(call.command, call.thread) for call in of_kind(read(parent), Call) if call.subagent]
    assert (delegated, read(parent).skipped) == ([("make lint", 1), ("make lint", 2)], ())
    assert (trace(str(fresh)).parent, trace(str(fresh)).inputs) == ("parent", ())
