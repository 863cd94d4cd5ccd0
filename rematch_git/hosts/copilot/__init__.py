"""GitHub Copilot CLI as a host."""

from rematch_git.hosts.copilot.hooks import request_of, worded
from rematch_git.hosts.editors import is_from_vs_code
from rematch_git.hosts.host import Host

HOST = Host(
    "copilot",
    title="Copilot CLI",
    cap=40_000,
    tested=("1.0.102",),
    project_settings=(
        *(".github/copilot/settings.local.json", ".github/copilot/settings.json"),
        *(".claude/settings.local.json", ".claude/settings.json"),
    ),
    hides_from_hooks=("COPILOT_PROVIDER_BASE_URL", "COPILOT_OFFLINE"),
    is_foreign=is_from_vs_code,
    request_of=request_of,
    worded=worded,
)
