"""The rule files and skills that Claude Code reads by itself."""

from __future__ import annotations

import os
import re

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS
from rematch_git.hosts.loading import Loading, is_older, listed, setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from rematch_git.hosts.loading import Settings

RIVALS = (CLAUDE_MD, AGENTS_MD)
_OWN_FILES = (CLAUDE_MD, ".claude/CLAUDE.md", "CLAUDE.local.md")
PERSONAL = CLAUDE_MD
_FIRST_WITH_AGENTS_MD = (2, 1, 277)
_MEMORY_LINES, _MEMORY_CHARACTERS = 200, 25_000


class _Loading(Loading):
    skill_folders = (".claude",)
    shows_calls = True
    command_folders = (".claude/commands",)
    personal_command_folders = ("commands",)
    agent_folders = (".claude/agents",)
    personal_agent_folders = ("agents",)
    server_files = (".mcp.json",)
    most_hops = 4
    asks_to_leave = True
    files_above = (*_OWN_FILES, AGENTS_MD)
    reads_below = True
    strips_notes = True
    scope_fields = ("paths",)
    personal_settings = ("settings.json",)
    project_settings = (".claude/settings.json",)
    local_settings = (".claude/settings.local.json",)

    def rule_files(self, present: Sequence[str], at_start: Sequence[str], version: str) -> list[str]:
        files = [name for name in _OWN_FILES if name in present]
        has_own = files or any(name in at_start for name in _OWN_FILES)
        if AGENTS_MD in present and not has_own and self.era(version):
            files = [AGENTS_MD]
        return files + [
            name for name in present if name.startswith(".claude/rules/") and name.endswith(".md")
        ]

    def era(self, version: str) -> int:
        return 0 if is_older(version, _FIRST_WITH_AGENTS_MD) else 1

    def personal_files(self, folder: str) -> list[str]:
        return [f"{folder}/{PERSONAL}", f"{folder}/rules/**/*.md"]

    def excluded(self, settings: Settings) -> list[str]:
        return listed(settings, "claudeMdExcludes")

    def memory_file(self, folder: str, checkout: str, settings: Settings) -> str | None:
        is_off = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true")
        if is_off or setting(settings, "autoMemoryEnabled") is False:
            return None
        usual = f"{folder}/projects/{re.sub('[^a-zA-Z0-9]', '-', checkout)}/memory"
        return os.path.expanduser(f"{setting(settings, 'autoMemoryDirectory') or usual}/MEMORY.md")

    def memory_loaded(self, text: str) -> str:
        return "\n".join(text.strip().split("\n")[:_MEMORY_LINES])[:_MEMORY_CHARACTERS]


LOADING = _Loading()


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
