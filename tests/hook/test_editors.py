"""Cursor and VS Code start the hooks that were installed for other hosts, with payloads of their own."""

import json
import subprocess
from pathlib import Path

import pytest

from rematch_git.hosts import setups
from rematch_git.store import pending
from tests.shop import LESSON

DATED = {"timestamp": "2026-11-02T09:00:00.000Z"}
VS_CODE_TRANSCRIPT = "/Code/User/workspaceStorage/1a2b/GitHub.copilot-chat/transcripts/s1.jsonl"
CALL = {"tool_name": "Bash", "tool_input": {"command": "yarn add date"}}


def cursor(event):
    named = {"conversation_id": "s1", "session_id": "s1", "generation_id": "g1", "cursor_version": "3.15.6"}
    return named | {"hook_event_name": event, "workspace_roots": ["/shop"], "transcript_path": None}


def vs_code(event):
    return DATED | {"hook_event_name": event, "session_id": "s1", "transcript_path": VS_CODE_TRANSCRIPT}


def early_vs_code(event):
    return DATED | {"hookEventName": event, "sessionId": "s1", "agentName": "Plan"}


def vs_code_without_transcript(event):
    return DATED | {"hook_event_name": event, "session_id": "s1"}


@pytest.mark.parametrize(
    ("host", "payload_of"),
    [
        *(("claude-code", each) for each in (cursor, vs_code, early_vs_code, vs_code_without_transcript)),
        *(("copilot", each) for each in (vs_code, early_vs_code)),
    ],
)
def test_an_editor_gets_silence_and_leaves_no_session(shop, host, payload_of):
    shop.run("add", "no-yarn", "--text", "Never use yarn.", "--never", "yarn", "--enforce", "block")
    shop.run("init", "--no-hooks", "--host", host)
    for event in ("SessionStart", "PreToolUse", "Stop"):
        payload = json.dumps(payload_of(event) | CALL).encode("utf-8-sig")  # as Cursor on Windows sends it
        command = [*setups.command_of(host), "hook", host]
        done = subprocess.run(command, input=payload, cwd=shop.path, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(pending.sessions(shop.repo.location))
    assert not Path(shop.repo.data, "log").exists()


def test_claude_code_inside_an_editor_is_still_served(shop, ask_hook, monkeypatch):
    shop.add_lesson()
    monkeypatch.setenv("CURSOR_VERSION", "3.15.6")
    monkeypatch.setenv("TERM_PROGRAM", "vscode")
    reply = ask_hook("SessionStart", transcript_path="/.claude/projects/-shop/s1.jsonl", **DATED)
    assert LESSON in reply["hookSpecificOutput"]["additionalContext"]
