"""Codex as a host."""

from rematch_git.hosts.codex.resumption import is_in_context
from rematch_git.hosts.host import Host

HOST = Host("codex", title="Codex", cap=10_000, tested=("0.177.3",), already_has=is_in_context)
