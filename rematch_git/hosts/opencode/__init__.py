"""OpenCode as a host."""

from rematch_git.hosts.hook_protocol import worded_for_script
from rematch_git.hosts.host import Host

HOST = Host("opencode", title="OpenCode", cap=40_000, tested=("1.19.5", "2.2.5"), worded=worded_for_script)
