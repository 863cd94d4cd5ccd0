"""OpenCode's settings folder and one-shot command."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts import one_shot, settings_files
from rematch_git.hosts.one_shot import Answer, Question
from rematch_git.hosts.script_adapter import ScriptAdapter

PROGRAM = "opencode"

# No stored session, and none of Claude Code's instructions or skills.
_ISOLATED = {"OPENCODE_DB": ":memory:", "OPENCODE_DISABLE_CLAUDE_CODE": "1"}


def settings_folder() -> Path:
    return settings_files.folder_from("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"


@dataclass(frozen=True)
class _Copies:
    """The copies of the plugin.

    OpenCode 1 reads OPENCODE_CONFIG_DIR as well as the usual folder, and version 2 instead.
    """

    copies: list[ScriptAdapter]

    @property
    def path(self) -> Path:
        return self.copies[-1].path

    def install(self, command: Sequence[str]) -> list[str]:
        return [line for copy in self.copies for line in copy.install(command)]

    def uninstall(self) -> list[str]:
        return [line for copy in self.copies for line in copy.uninstall()]

    def command(self) -> list[str] | None:
        return next((found for copy in self.copies if (found := copy.command()) is not None), None)

    def is_current(self, command: Sequence[str]) -> bool:
        return all(copy.is_current(command) for copy in self.copies)


def skills_folder() -> Path:
    return settings_files.folder_from("OPENCODE_CONFIG_DIR", settings_folder()) / "skills"


def adapter() -> _Copies:
    usual = settings_folder()
    folders = dict.fromkeys([usual, settings_files.folder_from("OPENCODE_CONFIG_DIR", usual)])
    return _Copies([ScriptAdapter("opencode.js", folder / "plugins" / "rematch.js") for folder in folders])


def obstacles() -> list[str]:
    if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
        return ["OPENCODE_PURE keeps OpenCode 1 from loading plugins: unset it."]
    return []


def ask(question: Question) -> Answer:
    version = re.search(r"(\d+)\.\d+", one_shot.run([PROGRAM, "--version"], question).stdout)
    if version and int(version[1]) >= 2:
        from rematch_git.hosts.opencode import generate  # it imports the slow HTTP client

        return generate.ask(PROGRAM, question, _users_own_config())
    flags = ["--pure", "--agent", "rematch", "--title", "rematch", "--format", "json", *question.model_flag()]
    variables = {**_ISOLATED, "OPENCODE_CONFIG_CONTENT": json.dumps(_plain_config(question))}
    output = one_shot.run([PROGRAM, "run", *flags], question, variables)
    text = "".join(event["part"]["text"] for event in output.of_type("text"))
    tokens = sum(_tokens(event["part"].get("tokens", {})) for event in output.of_type("step_finish"))
    error = next((event["error"] for event in output.of_type("error")), None)
    return output.answer(text, tokens, error and (error.get("data", {}).get("message") or error.get("name")))


def _users_own_config() -> dict[str, Any]:
    try:
        return dict(json.loads(os.environ.get("OPENCODE_CONFIG_CONTENT") or "{}"))
    except (ValueError, TypeError) as error:
        raise RematchError("OPENCODE_CONFIG_CONTENT is not plain JSON: fix or unset it.") from error


def _plain_config(question: Question) -> dict[str, Any]:
    # From a file, because OpenCode expands {env:...} and {file:...} in the settings themselves.
    system = Path(question.file("system.md", question.system)).as_posix()
    agent = {"mode": "primary", "prompt": f"{{file:{system}}}", "permission": {"*": "deny"}}
    plain = {**_users_own_config(), "snapshot": False, "share": "disabled", "agent": {"rematch": agent}}
    return plain | {"mcp": {name: {"enabled": False} for name in _mcp_servers(question)}}


def _mcp_servers(question: Question) -> list[str]:
    """List the user's MCP servers.

    OpenCode starts each even for an agent without tools, unless it is turned off.
    """
    # Asking OpenCode costs a start of it, so first see whether the settings mention any.
    if not any('"mcp"' in settings_files.read_text(path) for path in settings_folder().glob("*.json*")):
        return []
    output = one_shot.run([PROGRAM, "debug", "config", "--pure"], question, _ISOLATED)
    try:
        return list(json.loads(output.stdout).get("mcp", {}))
    except ValueError:
        return []


def _tokens(counts: dict[str, Any]) -> int:
    uncached = sum(counts.get(kind, 0) for kind in ("input", "output", "reasoning"))
    return int(uncached + sum(counts.get("cache", {}).values()))
