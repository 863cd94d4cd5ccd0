"""Claude Code in a replayed run."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rematch_git.hosts.claude_code.borrowing import LOGIN, access, login, settings, state
from rematch_git.hosts.claude_code.setup import PROGRAM, settings_folder
from rematch_git.hosts.logins import Login, keep_renewal
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.hosts.records import seconds, text_of
from rematch_git.hosts.replaying import Launch, Record, Stage

__all__ = ["access", "login"]

_DECISION = {"hookEventName": "PreToolUse", "permissionDecisionReason": "rematch: replay"}
ALLOW = {"hookSpecificOutput": {**_DECISION, "permissionDecision": "allow"}}
STOP = {"hookSpecificOutput": {**_DECISION, "permissionDecision": "deny"}, "continue": False}

_SESSION = "5d0c7a52-6f0e-4b7e-9c1a-7265706c6179"
# These act through the user's account or on the provider's servers, where no sandbox reaches.
_REMOTE_TOOLS = ("Artifact", "PushNotification", "RemoteTrigger", "SendUserFile", "WebSearch")
_RULE_FILES = ("instructions", "nested_memory")
_NUMBERED = re.compile(r"(?m)^ *\d+[\t→](.*)$")


def launch(stage: Stage, login: Login) -> Launch:
    stage.borrow(settings_folder(), "*.md", "rules/**/*.md")  # CLAUDE.md, and what it imports from beside it
    stage.write("settings.json", settings())
    stage.write(".claude.json", state())
    if login:
        stage.write(LOGIN, login)
    # Settings that are given by a flag outrank the project's, which could turn hooks off.
    gate = stage.hooks("SessionStart", "SubagentStart", "PreToolUse", "PostToolUseFailure")
    gate |= {
        "disableAllHooks": False,
        "sandbox": {"enabled": False},
        "permissions": {"defaultMode": "default"},
    }
    flags = ["--print", "--output-format", "stream-json", "--verbose", "--strict-mcp-config"]
    flags += ["--settings", str(stage.write("gate.json", gate)), *stage.model_flag()]
    flags += ["--disallowedTools", ",".join(_REMOTE_TOOLS)]
    if stage.history:
        stage.write_history(f"projects/{re.sub(r'[^A-Za-z0-9]', '-', str(stage.cwd))}/{_SESSION}.jsonl")
    variables = {"CLAUDE_CONFIG_DIR": str(stage.settings), "DISABLE_AUTOUPDATER": "1"}
    if not (login or stage.sandboxed):  # it may be in the keychain, under a name that follows this folder
        variables["CLAUDE_SECURESTORAGE_CONFIG_DIR"] = os.environ.get("CLAUDE_CONFIG_DIR", "")
    return Launch([PROGRAM, *flags, "--resume" if stage.history else "--session-id", _SESSION], variables)


def keep_login(stage: Stage, lent: Login) -> None:
    keep_renewal(lent, stage.settings / LOGIN, settings_folder() / LOGIN)


def transcript(stage: Stage) -> Path | None:
    return next(stage.settings.glob(f"projects/*/{_SESSION}.jsonl"), None)


def failure(output: Output) -> str:
    failed = (result for result in output.of_type("result") if result.get("is_error"))
    return next(
        (text_of(result.get("result") or result.get("errors")) or "an error" for result in failed), ""
    )


def cut(records: list[Record]) -> list[Record]:
    kept: list[Record] = []
    parents: dict[object, object] = {}  # of the rows that are dropped
    for row in records:
        parent = parents.get(row.get("parentUuid"), row.get("parentUuid"))
        is_rules = (row.get("attachment") or {}).get("type") in _RULE_FILES
        if row.get("type") in ("user", "assistant", "attachment", "system") and not is_rules:
            kept.append(row | {"parentUuid": parent, "sessionId": _SESSION})
            kept[-1].pop("requestSessionId", None)
        elif row.get("uuid"):
            parents[row["uuid"]] = parent
    return kept


def touches(records: list[Record]) -> Iterator[PastEdit | PastRead]:
    calls = {}
    for row in records:
        content = (row.get("message") or {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("type") == "tool_use":
                calls[block["id"]] = (seconds(row.get("timestamp")), block["name"], block["input"])
            elif block.get("tool_use_id") in calls and not block.get("is_error"):
                yield from _touch(*calls.pop(block["tool_use_id"]), text_of(block.get("content")))


def _touch(at: float, tool: str, given: Record, result: str) -> Iterator[PastEdit | PastRead]:
    if tool == "Read":
        shown = _NUMBERED.findall(result)
        yield PastRead(
            at, given["file_path"], tuple(line for line in shown if "…" not in line and len(line) < 2000)
        )
    elif tool == "Write":
        yield PastEdit(at, given["file_path"], given["content"])
    elif tool in ("Edit", "MultiEdit"):
        for edit in given.get("edits") or [given]:
            old, new = edit["old_string"], edit["new_string"]
            swaps = ((old, new),) if old else ()
            yield PastEdit(at, given["file_path"], new, swaps, edit.get("replace_all") in (True, "true"))
