"""The rule files and skills that Copilot CLI reads by itself."""

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS, SKILLS

RIVALS = ()
FOLLOWS_INCLUDES = True
PERSONAL = "copilot-instructions.md"

_FILES = (".github/copilot-instructions.md", AGENTS_MD, CLAUDE_MD, "GEMINI.md")


def rule_files(present: list[str]) -> list[str]:
    return [*_FILES, ".github/instructions/**"]


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    """Of the subagents, only the general one gets rule files."""
    if request.get("agentName", "general-purpose") != "general-purpose":
        return {}
    return exports.contents(
        [*exports.existing(top, (AGENTS_MD, CLAUDE_MD)), *exports.skills_in(top, SKILLS, CLAUDE_SKILLS)]
    )
