"""pi in a replayed run, and what omp shares with it."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rematch_git.hosts import settings_files
from rematch_git.hosts.logins import Login, keep_renewal
from rematch_git.hosts.model_access import ModelAccess, borrowed, only, table
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.hosts.pi.providers import Providers
from rematch_git.hosts.pi.setup import PROGRAM, settings_folder
from rematch_git.hosts.records import seconds, text_of
from rematch_git.hosts.replaying import Launch, Record, Stage
from rematch_git.shipped_files import HOOKS

ALLOW: Record = {}
STOP = {"stop": True}

_LOGIN = "auth.json"
_NOTE = re.compile(r"\n*\[[^\n]*\]\s*\Z")  # on what was left out of a long file


def access(model: str | None) -> ModelAccess:
    found = _providers().access(model, login(model))
    return replace(found, variables={**only(borrowed("pi", "variables"), os.environ), **found.variables})


def login(model: str | None) -> Login:
    return only(_providers().chosen(model), _users(_LOGIN))


def _providers() -> Providers:
    default = text_of(_users("settings.json").get("defaultProvider"))
    return Providers(table(_users("models.json"), "providers"), _users(_LOGIN), os.environ, default)


def _users(name: str) -> Record:
    """Read one of the user's settings files. The models file may have comments and trailing commas."""
    return settings_files.read_json(settings_folder() / name, lenient=name == "models.json")


def launch(stage: Stage, login: Login) -> Launch:
    stage.borrow(settings_folder(), "*.md")
    stage.write("models.json", _providers().models_file(stage.model))
    stage.write("settings.json", only(borrowed("pi", "settings"), _users("settings.json")))
    stage.write(_LOGIN, login)
    return launch_as(PROGRAM, "--session", stage)


def launch_as(program: str, resume_flag: str, stage: Stage) -> Launch:
    flags = ["--print", "--mode", "json", "--session-dir", str(stage.settings / "sessions")]
    flags += ["--no-extensions", "--extension", str(HOOKS / "hosts" / "replay-gate.js"), *stage.model_flag()]
    flags += [resume_flag, str(stage.write_history("sessions/moment.jsonl"))] if stage.history else []
    variables = {
        "PI_CODING_AGENT_DIR": stage.settings,
        "REMATCH_ASKS": stage.asks,
        "REMATCH_REPLIES": stage.replies,
    }
    return Launch([program, *flags], {name: str(path) for name, path in variables.items()})


def keep_login(stage: Stage, lent: Login) -> None:
    keep_renewal(lent, stage.settings / _LOGIN, settings_folder() / _LOGIN)


def transcript(stage: Stage) -> Path | None:
    return next(stage.settings.glob("sessions/*.jsonl"), None)


def failure(output: Output) -> str:
    messages = [event["message"] for event in output.of_type("message_end")]
    replies = [message for message in messages if message.get("role") == "assistant"]
    return text_of(replies[-1].get("errorMessage")) if replies else ""


def cut(records: list[Record]) -> list[Record]:
    return records


def touches(records: list[Record]) -> Iterator[PastEdit | PastRead]:
    for at, given, result in results_in(records):
        if result["toolName"] == "read" and len(result["content"]) == 1:
            yield PastRead(at, given["path"], tuple(_NOTE.sub("", text_of(result["content"])).splitlines()))
        elif result["toolName"] == "write":
            yield PastEdit(at, given["path"], given["content"])
        elif result["toolName"] == "edit":
            edits = given.get("edits") or [given]
            yield PastEdit(
                at, given["path"], swaps=tuple((edit["oldText"], edit["newText"]) for edit in edits)
            )


def results_in(records: list[Record]) -> Iterator[tuple[float, Record, Record]]:
    """The time, arguments and result of each call that succeeded."""
    calls: dict[str, tuple[float, Record]] = {}
    for record in records:
        message = record.get("message") or {}
        if message.get("role") == "assistant":
            at = seconds(record.get("timestamp"))
            calls |= {b["id"]: (at, b["arguments"]) for b in message["content"] if b["type"] == "toolCall"}
        elif message.get("toolCallId") in calls and not message.get("isError"):
            at, given = calls.pop(message["toolCallId"])
            yield at, given, message
