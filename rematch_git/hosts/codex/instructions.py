"""The rule files and skills that Codex reads by itself."""

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD

RIVALS = ("AGENTS.override.md", AGENTS_MD)
_MOST_BYTES = 32_768
FOLLOWS_INCLUDES = False
PERSONAL = AGENTS_MD


def rule_files(present: list[str]) -> list[str]:
    return [name for name in RIVALS if name in present][:1]


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    """Codex lists skills without their descriptions, so a skill alone does not give it the lesson."""
    return exports.contents(exports.existing(top, RIVALS)[:1], _MOST_BYTES)
