"""The rule files and skills that OpenCode reads by itself."""

from rematch_git.hosts import exports
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD, CLAUDE_SKILLS, SKILLS

RIVALS = (AGENTS_MD, CLAUDE_MD)
FOLLOWS_INCLUDES = False
PERSONAL = AGENTS_MD


def rule_files(present: list[str]) -> list[str]:
    return [name for name in RIVALS if name in present][:1]


def read_at(top: str, cwd: str, request: dict[str, object]) -> dict[str, bytes]:
    has_agents_md = any(exports.existing(folder, (AGENTS_MD,)) for folder in exports.upwards(cwd, top))
    files = exports.existing(top, (AGENTS_MD if has_agents_md else CLAUDE_MD,))
    # A subagent such as `explore` may not use skills, and is not told of them.
    if request.get("hook_event_name") != "SubagentStart":
        files += exports.skills_in(top, SKILLS, CLAUDE_SKILLS)
    return exports.contents(files)
