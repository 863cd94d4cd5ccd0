"""The rule files and skills that OpenCode reads by itself."""

from __future__ import annotations

import os

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS, SKILLS
from rematch_git.hosts.loading import Loading, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rematch_git.hosts.loading import Settings

RIVALS = (AGENTS_MD, CLAUDE_MD)
PERSONAL = AGENTS_MD


class _Loading(Loading):
    skill_folders = (".agents", ".claude", ".opencode")
    home_skill_folders = (".agents", ".claude", ".config/opencode")
    rivals = RIVALS
    reads_below = True
    personal_settings = project_settings = ("opencode.json", "opencode.jsonc")
    personal_server_files = server_files = project_settings
    servers_key = "mcp"
    agent_folders = (".opencode/agent", ".opencode/agents")
    personal_agent_folders = ("agent", "agents")

    def personal_files(self, folder: str) -> list[str]:
        claudes = os.path.expanduser("~/.claude")
        return exports.existing(folder, (PERSONAL,)) or exports.existing(claudes, (CLAUDE_MD,))

    def added(self, settings: Settings) -> list[str]:
        return listed(settings, "instructions")


LOADING = _Loading()


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    has_agents_md = any(exports.existing(folder, (AGENTS_MD,)) for folder in exports.upwards(cwd, top))
    files = exports.existing(top, (AGENTS_MD if has_agents_md else CLAUDE_MD,))
    # A subagent such as `explore` may not use skills, and is not told of them.
    if request.get("hook_event_name") != "SubagentStart":
        files += exports.skills_in(top, SKILLS, CLAUDE_SKILLS)
    return exports.contents(files)
