"""Codex in a replayed run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from rematch_git.hosts import settings_files
from rematch_git.hosts.calls import shell_command
from rematch_git.hosts.codex.borrowing import LOGIN, access, config_text, login
from rematch_git.hosts.codex.commands import within
from rematch_git.hosts.codex.header import header_of
from rematch_git.hosts.codex.patches import changes_in, swaps_in
from rematch_git.hosts.codex.setup import PROGRAM, overrides, settings_folder
from rematch_git.hosts.logins import Login, keep_renewal
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.hosts.records import seconds, text_of
from rematch_git.hosts.replaying import Launch, Record, Stage

__all__ = ["access", "login"]

ALLOW: Record = {}
STOP = None  # after a refusal it would ask the model again

_APPROVAL = re.compile(r'prefix_rule\(.*decision ?= ?"allow"\)\s*$')
_TURN_ENDS = ("task_complete", "turn_aborted")


def launch(stage: Stage, login: Login) -> Launch:
    stage.borrow(settings_folder(), "AGENTS*.md")
    stage.write("config.toml", stage.without_lesson(config_text()))
    for file in settings_folder().glob("rules/*.rules"):
        # Codex adds an allow rule for each command that the user approves, with any secret in it.
        lines = settings_files.read_text(file).splitlines(keepends=True)
        stage.write(f"rules/{file.name}", "".join(line for line in lines if not _APPROVAL.match(line)))
    if login:
        stage.write(LOGIN, login)
    stage.write("hooks.json", stage.hooks("SessionStart", "SubagentStart", "PreToolUse"))
    writable = [str(stage.clone / ".git"), str(stage.folder / "cache")]
    settings = [
        *overrides("codex-replay.toml"),
        # Its own sandbox lets commands read every file, and cannot start inside ours on every system.
        f'sandbox_mode="{"danger-full-access" if stage.sandboxed else "workspace-write"}"',
        f"sandbox_workspace_write.writable_roots={json.dumps(writable, ensure_ascii=False)}",
        *(
            f"{key}={json.dumps(str(stage.settings), ensure_ascii=False)}"
            for key in ("sqlite_home", "log_dir")
        ),
    ]
    # The hooks to trust are the ones just written: Codex loads none from a project that it has not met.
    flags = ["--json", "--dangerously-bypass-hook-trust", *stage.model_flag()]
    flags += [word for setting in settings for word in ("--config", setting)]
    if stage.history:
        thread = stage.history[0]["payload"]["id"]
        stage.write_history(f"sessions/2025/01/01/rollout-2025-01-01T00-00-00-{Path(thread).name}.jsonl")
        flags = ["resume", *flags, "--", thread]
    return Launch([PROGRAM, "exec", *flags, "-"], {"CODEX_HOME": str(stage.settings)})


def keep_login(stage: Stage, lent: Login) -> None:
    keep_renewal(lent, stage.settings / LOGIN, settings_folder() / LOGIN)


def transcript(stage: Stage) -> Path | None:
    rollouts = sorted(stage.settings.glob("sessions/*/*/*/rollout-*.jsonl"))
    return next((file for file in rollouts if not header_of(file).parent), None)


def failure(output: Output) -> str:
    return next((event["error"]["message"] for event in output.of_type("turn.failed")), "")


def cut(records: list[Record]) -> list[Record]:
    ends = [at for at, record in enumerate(records) if record["payload"].get("type") in _TURN_ENDS]
    return records[: ends[-1] + 1] if ends and records[0]["type"] == "session_meta" else []


def touches(records: list[Record]) -> Iterator[PastEdit | PastRead]:
    """Newer rollouts have an item for each patch and command. Older ones have only the model's calls."""
    has_items = any(record["payload"].get("type") == "item_completed" for record in records)
    patches = {}
    for record in records:
        at, payload = seconds(record.get("timestamp")), record["payload"]
        if payload.get("type") == "item_completed" and payload["item"].get("status") == "completed":
            yield from _of_item(at, payload["item"])
        elif payload.get("name") == "apply_patch" and not has_items:
            patches[payload["call_id"]] = (at, text_of(payload.get("input")))
        elif payload.get("call_id") in patches and "Success. Updated" in text_of(payload.get("output")):
            yield from changes_in(*patches.pop(payload["call_id"]))


def _of_item(at: float, item: Record) -> Iterator[PastEdit | PastRead]:
    for path, change in item["changes"].items() if item["type"] == "FileChange" else ():
        if change["type"] != "update":
            yield PastEdit(at, path, change["content"] if change["type"] == "add" else None)
        elif not change.get("move_path"):
            yield PastEdit(at, path, swaps=swaps_in(change["unified_diff"]))
    parts, output = item.get("parsed_cmd") or [], item.get("aggregated_output") or ""
    if len(parts) == 1 and parts[0].get("type") == "read" and " truncated" not in output:
        command = shell_command(item["command"])
        if (
            command.startswith(("cat ", "sed -n ", "head "))
            and not {*command} & {*"|;&"}
            and " -n " not in command[4:]
        ):
            yield PastRead(at, within(item.get("cwd"), parts[0]["path"]), tuple(output.splitlines()))
