"""Claude Code as a host."""

from rematch_git.hosts.host import Host

HOST = Host(
    "claude-code",
    title="Claude Code",
    cap=10_000,
    tested=("2.1.358",),
    project_settings=(".claude/settings.local.json", ".claude/settings.json"),
)
