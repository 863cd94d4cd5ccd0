"""Copilot CLI's settings folder, rematch's file of hooks there, and the one-shot command."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts import hook_lines, one_shot, settings_files
from rematch_git.hosts.copilot import transcript
from rematch_git.hosts.copilot.hooks import EVENTS, home
from rematch_git.hosts.one_shot import Answer, Question
from rematch_git.hosts.script_adapter import ScriptAdapter
from rematch_git.sessions.session import Reply
from rematch_git.shipped_files import HOOKS

PROGRAM = "copilot"

_PLAIN_CALL = ("--available-tools=none", "--no-custom-instructions", "--disable-builtin-mcps")
_NOT_FOR_A_CALL = re.compile("hook|plugin|mcp|skill|extension|marketplace", re.IGNORECASE)


class HooksFile(ScriptAdapter):
    """Copilot loads every file in its folder of hooks, so rematch has one to itself."""

    def command(self) -> list[str] | None:
        match settings_files.read_json(self.path):
            case {"hooks": {"SessionStart": [{"bash": line}, *_]}}:
                return hook_lines.command_in(line)
        return None

    def _script(self, command: Sequence[str]) -> str:
        template = json.loads((HOOKS / "hosts" / self.template).read_text(encoding="utf-8"))
        words = [*command, "hook", "copilot"]
        for (handler,) in template["hooks"].values():
            handler |= {"bash": hook_lines.posix(words), "powershell": hook_lines.powershell(words)}
        return json.dumps(template, indent=2) + "\n"


def settings_folder() -> Path:
    return Path(home())


def skills_folder() -> Path:
    return settings_folder() / "skills"


def adapter() -> HooksFile:
    return HooksFile("copilot.json", settings_folder() / "hooks" / "rematch.json")


def obstacles() -> list[str]:
    """Return no obstacles.

    Even with `disableAllHooks` in the user's settings, Copilot runs hooks in prompt mode.
    """
    return []


def ask(question: Question) -> Answer:
    """Make one model call.

    Copilot gets a scratch folder with only the login, so it starts no MCP server of the user's.
    """
    scratch = question.folder.parent / "copilot"
    (scratch / "agents").mkdir(parents=True)
    for name in ("config.json", "settings.json"):
        kept = {key: value for key, value in _settings(name).items() if not _NOT_FOR_A_CALL.search(key)}
        question.file(f"copilot/{name}", json.dumps(kept))
    # An agent of its own is the only way to a system prompt.
    question.file(
        "copilot/agents/rematch.agent.md", f"---\ndescription: rematch\ntools: []\n---\n{question.system}"
    )
    variables = {"COPILOT_HOME": str(scratch), "COPILOT_AUTO_UPDATE": "false"}
    if (providers := settings_folder() / "providers.json").exists():
        variables["COPILOT_PROVIDERS_CONFIG"] = os.environ.get("COPILOT_PROVIDERS_CONFIG") or str(providers)
    flags = ["--agent", "rematch", *_PLAIN_CALL, "--output-format", "json", *question.model_flag()]
    output = one_shot.run([PROGRAM, *flags], question.without_file_mentions(), variables)
    text = "".join(event["data"].get("content") or "" for event in output.of_type("assistant.message"))
    events = [
        event for file in scratch.glob(f"session-state/*/{EVENTS}") for event in transcript.read(file).events
    ]
    error = next((event["data"].get("message") for event in output.of_type("session.error")), None)
    return output.answer(text, sum(event.tokens for event in events if isinstance(event, Reply)), error)


def _settings(name: str) -> dict[str, Any]:
    """Copilot's settings are JSON with comments."""
    path = settings_folder() / name
    text = re.sub(r'(?s)("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', r"\1", settings_files.read_text(path))
    try:
        return dict(json.loads(text.strip() or "{}"))
    except (ValueError, TypeError) as error:
        raise RematchError(f"{path} does not hold a JSON object: fix it and try again.") from error
