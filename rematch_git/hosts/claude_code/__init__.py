"""Claude Code as a host."""

import os

from rematch_git.hosts.editors import is_not_from_claude_code
from rematch_git.hosts.host import Host

HOST = Host(
    "claude-code",
    title="Claude Code",
    cap=10_000,
    tested=("2.1.358",),
    project_settings=(".claude/settings.local.json", ".claude/settings.json"),
    is_foreign=is_not_from_claude_code,
    # Its `cwd` follows the agent's `cd`, even out of the repository.
    request_of=lambda payload: {"started_in": os.environ.get("CLAUDE_PROJECT_DIR"), **payload},
)
