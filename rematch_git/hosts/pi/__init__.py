"""pi as a host."""

from rematch_git.hosts.hook_protocol import worded_for_script
from rematch_git.hosts.host import Host

HOST = Host("pi", title="pi", cap=40_000, tested=("0.73.1", "1.10.0"), worded=worded_for_script)
