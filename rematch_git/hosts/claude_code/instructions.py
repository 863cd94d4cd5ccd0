"""The rule files and skills that Claude Code reads by itself."""

import os

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS

RIVALS = (CLAUDE_MD, AGENTS_MD)
_OWN_FILES = (CLAUDE_MD, ".claude/CLAUDE.md", "CLAUDE.local.md")
FOLLOWS_INCLUDES = True
PERSONAL = CLAUDE_MD


def rule_files(present: list[str]) -> list[str]:
    own = [name for name in _OWN_FILES if name in present]
    return [*(own or [AGENTS_MD]), ".claude/rules/**"]


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    # Explore and Plan get no rule files, and any other kind of agent may be defined to go without.
    if request.get("agent_type", "general-purpose") != "general-purpose":
        return {}
    files = exports.existing(top, _OWN_FILES if _has_own_file(cwd) else (AGENTS_MD,))
    # Claude Code asks the user before it follows an import that leads out of the folder it started in.
    if cwd == top:
        files = exports.with_imports(files)
    return exports.contents([*files, *exports.skills_in(top, CLAUDE_SKILLS)])


def _has_own_file(cwd: str) -> bool:
    """Claude Code turns to AGENTS.md only in a project without any CLAUDE.md."""
    personal = os.path.join(os.path.realpath(os.path.expanduser("~")), ".claude/CLAUDE.md")
    files = (file for folder in exports.upwards(cwd) for file in exports.existing(folder, _OWN_FILES))
    return any(file != personal for file in files)
