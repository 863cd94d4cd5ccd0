"""The rule files and skills that pi reads by itself."""

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, SKILLS

RIVALS = ("AGENTS.override.md", AGENTS_MD, CLAUDE_MD)
FOLLOWS_INCLUDES = False
PERSONAL = AGENTS_MD


def rule_files(present: list[str]) -> list[str]:
    return [name for name in RIVALS if name in present][:1]


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    return exports.contents([*exports.existing(top, RIVALS)[:1], *exports.skills_in(top, SKILLS)])
