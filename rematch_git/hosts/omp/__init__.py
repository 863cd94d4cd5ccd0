"""omp (oh-my-pi) as a host."""

from rematch_git.hosts.hook_protocol import worded_for_script
from rematch_git.hosts.host import Host

HOST = Host("omp", title="omp", cap=40_000, tested=("18.2.3",), worded=worded_for_script)
