"""The rule files and skills that Copilot CLI reads by itself."""

from __future__ import annotations

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS, SKILLS
from rematch_git.hosts.loading import Loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

RIVALS = ()
PERSONAL = "copilot-instructions.md"

_FILES = (".github/copilot-instructions.md", AGENTS_MD, CLAUDE_MD, "GEMINI.md")


class _Loading(Loading):
    skill_folders = (".agents", ".claude", ".github")
    home_skill_folders = (".agents", ".copilot")
    command_folders = (".claude/commands",)
    agent_folders = (".claude/agents", ".github/agents")
    personal_agent_folders = ("agents",)
    personal_server_files = ("mcp-config.json",)
    most_hops = 8  # at least
    scope_fields = ("applyTo", "paths")

    def rule_files(self, present: Sequence[str], at_start: Sequence[str], version: str) -> list[str]:
        return [
            name
            for name in present
            if name in _FILES
            or name.startswith(".claude/rules/")
            or (name.startswith(".github/instructions/") and name.endswith(".instructions.md"))
        ]

    def waits_to_be_asked(self, name: str, fields: Mapping[str, Any]) -> bool:
        """Reading a file that a rule's globs match does not load the rule."""
        globs = fields.get("applyTo") or fields.get("paths")
        return bool(globs) and globs not in ("**", "**/*", ["**"], ["**/*"])

    def personal_files(self, folder: str) -> list[str]:
        return [f"{folder}/{PERSONAL}"]


LOADING = _Loading()


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    """Of the subagents, only the general one gets rule files."""
    if request.get("agentName", "general-purpose") != "general-purpose":
        return {}
    return exports.contents(
        [*exports.existing(top, (AGENTS_MD, CLAUDE_MD)), *exports.skills_in(top, SKILLS, CLAUDE_SKILLS)]
    )
