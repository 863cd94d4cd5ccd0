"""The rule files and skills that omp reads by itself."""

from __future__ import annotations

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS, SKILLS
from rematch_git.hosts.loading import Loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

RULES = ".omp/rules"
RIVALS = (
    *(".omp/AGENTS.md", ".claude/CLAUDE.md", ".agent/AGENTS.md", ".agents/AGENTS.md"),
    *(".gemini/GEMINI.md", ".github/copilot-instructions.md", AGENTS_MD, CLAUDE_MD),
)
PERSONAL = AGENTS_MD
_RULE_PLACES = (".omp/RULES.md", f"{RULES}/", ".agents/rules/", ".cursor/rules/", ".github/instructions/")


class _Loading(Loading):
    skill_folders = (".agents", ".claude", ".codex", ".github", ".omp", ".opencode")
    home_skill_folders = (".agents", ".omp/agent")
    agent_folders = (".omp/agents",)
    personal_agent_folders = ("agents",)
    agent_files = "*.md"
    server_files = (".omp/mcp.json", ".omp/.mcp.json", "mcp.json", ".mcp.json")
    personal_server_files = ("mcp.json", ".mcp.json")
    rivals = files_above = RIVALS
    stays_in_home = True
    most_hops = 5
    scope_fields = ("globs", "applyTo")

    def rule_files(self, present: Sequence[str], at_start: Sequence[str], version: str) -> list[str]:
        rules = [name for name in present if name.startswith(_RULE_PLACES)]
        return super().rule_files(present, at_start, version) + rules

    def personal_files(self, folder: str) -> list[str]:
        return [f"{folder}/{PERSONAL}"]

    def waits_to_be_asked(self, name: str, fields: Mapping[str, Any]) -> bool:
        if ".github/instructions/" in name:
            return not fields.get("applyTo")
        return ".cursor/rules/" in name and not (fields.get("alwaysApply") is True or fields.get("globs"))


LOADING = _Loading()


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    files = exports.with_imports(exports.existing(top, RIVALS)[:1])
    files += exports.skills_in(top, SKILLS, CLAUDE_SKILLS)
    if cwd == top:  # omp does not look for its rules in the folders above
        files += exports.ours_in(top, RULES)
    return exports.contents(files)
