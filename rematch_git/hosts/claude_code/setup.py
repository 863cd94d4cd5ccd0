"""Claude Code's settings folder and one-shot command."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rematch_git.hosts import one_shot, settings_files
from rematch_git.hosts.hooks_adapter import HooksAdapter, Json
from rematch_git.hosts.one_shot import Answer, Question

PROGRAM = "claude"

# Not --bare, which ignores a subscription's login.
_PLAIN_CALL = ("--print", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
_TOKEN_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


def settings_folder() -> Path:
    return settings_files.folder_from("CLAUDE_CONFIG_DIR", Path.home() / ".claude")


def skills_folder() -> Path:
    return settings_folder() / "skills"


def adapter() -> HooksAdapter:
    return HooksAdapter("claude-code.json", settings_folder() / "settings.json", _for_windows)


def _for_windows(words: Sequence[str]) -> Json:
    """Return the hook's fields for Windows.

    With `args`, Claude Code starts the program without Git Bash or PowerShell.
    """
    return {"command": words[0], "args": list(words[1:])} if sys.platform == "win32" else {}


def obstacles() -> list[str]:
    path = adapter().path
    if settings_files.read_json(path).get("disableAllHooks"):
        return [f"{path} turns every hook off: remove `disableAllHooks`."]
    return []


def ask(question: Question) -> Answer:
    system = question.file("system.md", question.system)
    flags = [*_PLAIN_CALL, "--system-prompt-file", system, *question.model_flag()]
    # With `json`, the user's `verbose` setting would change the shape of the output.
    flags += ["--output-format", "stream-json", "--verbose"]
    output = one_shot.run([PROGRAM, *flags], question.without_file_mentions())
    result = next(iter(output.of_type("result")), {})
    text = result.get("result") or ""
    tokens = sum(result.get("usage", {}).get(count) or 0 for count in _TOKEN_COUNTS)
    return output.answer(text, tokens, (text or result.get("subtype")) if result.get("is_error") else None)
