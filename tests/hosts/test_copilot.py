"""Copilot CLI's recordings, and its hooks where they differ from the other hosts'."""

import pytest

from rematch_git.hosts.copilot import HOST
from rematch_git.hosts.hook_reply import HookReply
from rematch_git.hosts.recent_calls import failures_at_end
from rematch_git.sessions.session import Call, Input, Interrupt, Reply, Shell
from tests.hosts.transcript_files import SHOP, endings, of_kind, read, recording, records, said, write

BEFORE_THE_FORK = [
    *(
        ("Go one.", "prompt"),
        ("Go two.", "prompt"),
        ("Go three.", "prompt"),
        ("No, put it in src.", "refusal"),
    ),
    *(
        ("Go refuse.", "prompt"),
        ("Go four.", "prompt"),
        ("Actually use pnpm.", "mid-run"),
        ("Go five.", "prompt"),
    ),
    *(("/ship to staging", "prompt"), ("Review: the cart", "prompt"), ("Go ask.", "prompt")),
]


@pytest.mark.parametrize(("name", "inherited"), [("tui-1.0.64", 0), ("tui-fork", len(BEFORE_THE_FORK))])
def test_a_session_in_the_terminal_is_read_as_it_happened(name, inherited):
    """A stop hook's objection, a skill's text and a subagent's task are recorded as the user's."""
    session = read(recording("copilot", name))
    inputs, calls = of_kind(session, Input), of_kind(session, Call)

    assert [(each.text, each.via) for each in inputs] == [*BEFORE_THE_FORK, ("Go six.", "prompt")]
    assert sum(each.inherited for each in inputs) == inherited
    assert endings(session)[:8] == ["ok", "blocked", "error", "error", "ok", "aborted", "refused", "refused"]
    assert (len(of_kind(session, Interrupt)), of_kind(session, Shell)[0].command) == (2, "echo hello")
    assert [call.command for call in calls if call.subagent] == ["cat src/cart.js"]
    assert sum(reply.tokens for reply in of_kind(session, Reply)) == 1020 * len(of_kind(session, Reply))
    assert (session.cwd, session.branch, session.skipped) == (SHOP, "main", ())


def test_a_slow_commands_failure_is_its_own_and_not_the_polls():
    session = read(recording("copilot", "tool-errors"))
    assert endings(session) == ["error", "ok", "error", "nothing-found", "error", "error"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("edit", {"path": "a.py", "old_str": "kept\nold", "new_str": "kept\nnew"}),
        ("create", {"path": "a.py", "file_text": "new\n"}),
        ("str_replace_editor", {"command": "insert", "path": "a.py", "insert_line": 1, "new_str": "new"}),
        ("apply_patch", "*** Begin Patch\n*** Update File: a.py\n@@\n kept\n-old\n+new\n*** End Patch"),
    ],
)
def test_each_editing_tool_gives_the_lines_that_it_adds(tmp_path, tool, arguments):
    start = {"type": "tool.execution_start", "data": {"toolName": tool, "arguments": arguments}}
    (call,) = of_kind(read(write(tmp_path / "events.jsonl", [records("copilot", "clean")[0], start])), Call)
    assert (call.changed, call.added) == (("a.py",), ("new",))


@pytest.mark.parametrize(
    "fields",
    [
        {"source": "schedule-1"},
        {"isAutopilotContinuation": True},
        {"content": "Fleet deployed"},
        {"content": "Review: my code changes"},
    ],
)
def test_a_prompt_that_copilot_sends_itself_is_no_input(tmp_path, fields):
    own = {"type": "user.message", "data": {"content": "No, try again.", **fields}}
    assert len(said(read(write(tmp_path / "events.jsonl", [*records("copilot", "clean"), own])))) == 1


def test_a_prompt_that_is_sent_remotely_is_the_users(tmp_path):
    remote = {"type": "user.message", "data": {"content": "No, try again.", "source": "command-7"}}
    session = read(write(tmp_path / "events.jsonl", [*records("copilot", "clean"), remote]))
    assert said(session)[1:] == ["No, try again."]


def test_a_prompt_after_a_run_that_the_models_failure_ended_is_not_mid_run(tmp_path):
    events = [
        records("copilot", "clean")[0],
        {"type": "assistant.message", "data": {"toolRequests": [{"toolCallId": "a", "name": "view"}]}},
        {"type": "session.error", "data": {"errorType": "rate_limit"}},
        {"type": "user.message", "data": {"content": "Go on.", "parentAgentTaskId": "b"}},
    ]
    assert [each.via for each in of_kind(read(write(tmp_path / "events.jsonl", events)), Input)] == ["prompt"]


def test_a_subagents_subagent_speaks_for_the_main_session(home, monkeypatch):
    write(home / ".copilot/session-state/main/inuse.77.lock", "")
    write(home / ".copilot/session-state/other/inuse.78.lock", "")
    monkeypatch.setenv("REMATCH_HOST_PID", "77")

    request = HOST.request_of({"hook_event_name": "PreToolUse", "session_id": "b", "parent_agent_id": "a"})

    assert (request["session_id"], request["agent_id"]) == ("main", "b")


def test_a_notice_is_a_line_of_progress_before_the_reply():
    assert HOST.worded(HookReply(context="Entries.", notice="News."), {}) == [
        {"type": "progress", "message": "News."},
        {"additionalContext": "Entries."},
    ]


def test_an_earlier_subagents_calls_do_not_hide_the_main_agents_failures(tmp_path):
    def call(second, success, **agent):
        stamp = {"timestamp": f"2026-12-26T09:00:0{second}Z", **agent}
        yield {"type": "tool.execution_start", "data": {"toolName": "view"}, **stamp}
        yield {"type": "tool.execution_complete", "data": {"success": success}, **stamp}

    lines = [records("copilot", "clean")[0], *call(1, True, agentId="a"), *call(2, False), *call(3, False)]
    assert failures_at_end("copilot", str(write(tmp_path / "events.jsonl", lines))) == 2
