"""Codex's settings folder, its trust in hooks, and its one-shot command."""

import json
import shutil
import tomllib
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts import hook_lines, one_shot, settings_files
from rematch_git.hosts.codex.app_server import list_hooks
from rematch_git.hosts.hooks_adapter import HooksAdapter, is_ours
from rematch_git.hosts.one_shot import Answer, Question
from rematch_git.shipped_files import HOOKS

PROGRAM = "codex"

_HOW_TO_TRUST = "start `codex` and trust them when it asks, or under /hooks"


def settings_folder() -> Path:
    return settings_files.folder_from("CODEX_HOME", Path.home() / ".codex")


def skills_folder() -> Path:
    return settings_folder() / "skills"


def adapter() -> HooksAdapter:
    return HooksAdapter(
        "codex.json",
        settings_folder() / "hooks.json",
        # Codex runs it in the session's shell, which is PowerShell where there is one, and else cmd.
        for_windows=lambda words: {"commandWindows": hook_lines.powershell_or_cmd(words)},
        next_step=f"Codex runs them only once you allow it: {_HOW_TO_TRUST}.",
        keeps_positions=True,
    )


def obstacles() -> list[str]:
    config = read_config()
    if config.get("features", {}).get("hooks") is False:
        return [f"{_config_path()} turns every hook off: remove `hooks = false` from [features]."]
    untrusted = f"Codex does not trust rematch's hooks yet: {_HOW_TO_TRUST}."
    if not any("hooks.json:" in key for key in config.get("hooks", {}).get("state", {})):
        return [untrusted]
    # Only Codex can tell whether a stored hash fits its hook. Its editor extensions put nothing on PATH.
    executable = shutil.which(PROGRAM)
    if executable is None:
        return []
    on_windows = hook_lines.powershell_or_cmd([*(adapter().command() or []), "hook", "codex"])
    ours = [hook for hook in list_hooks(executable) if is_ours(hook) or hook.get("command") == on_windows]
    states = {hook["trustStatus"] for hook in ours}
    if not ours:
        return [f"Codex does not load the hooks in {adapter().path}: start `codex` and see /hooks."]
    if "modified" in states:
        return [f"rematch's hooks were modified since Codex trusted them: {_HOW_TO_TRUST}."]
    if "untrusted" in states:
        return [untrusted]
    if not all(hook["enabled"] for hook in ours):
        return ["A hook of rematch's is turned off in Codex: start `codex` and turn it on under /hooks."]
    return []


def ask(question: Question) -> Answer:
    flags = [
        "--json",
        "--ephemeral",
        "--skip-git-repo-check",
        "--sandbox",
        "read-only",
        *question.model_flag(),
    ]
    for setting in _plain_settings(question):
        flags += ["--config", setting]
    output = one_shot.run([PROGRAM, "exec", *flags, "-"], question)
    items = [event["item"] for event in output.of_type("item.completed")]
    texts = [item["text"] for item in items if item["type"] == "agent_message"]
    usages = [event["usage"] for event in output.of_type("turn.completed")]
    tokens = sum(usage["input_tokens"] + usage["output_tokens"] for usage in usages)
    error = next((event["error"]["message"] for event in output.of_type("turn.failed")), None)
    return output.answer(texts[-1] if texts else "", tokens, error)


def _plain_settings(question: Question) -> list[str]:
    system = question.file("system.md", question.system)
    # Tables are merged with the user's, so each MCP server is turned off by name.
    servers = (f"{_quoted(name)} = {{enabled = false}}" for name in read_config().get("mcp_servers", {}))
    return [
        *overrides("codex-one-shot.toml"),
        f"mcp_servers={{{', '.join(servers)}}}",
        f"model_instructions_file={_quoted(system)}",
    ]


def overrides(name: str) -> list[str]:
    """The settings in a shipped file."""
    lines = (HOOKS / "hosts" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _config_path() -> Path:
    return settings_folder() / "config.toml"


def read_config() -> dict[str, Any]:
    try:
        return tomllib.loads(settings_files.read_text(_config_path()))
    except tomllib.TOMLDecodeError as error:
        raise RematchError(f"{_config_path()} is not valid TOML ({error}): fix it and try again.") from error
