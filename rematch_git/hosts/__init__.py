"""The agent programs. Each has a package here, which holds its `Host` record as `HOST`.

Hooks import this file on every call, so it imports nothing until a host is asked for.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rematch_git.hosts.host import Host

# The registry. omp comes before pi, whose transcripts it extends.
HOSTS = (
    "omp",
    "pi",
    "claude-code",
    "codex",
    "opencode",
    "copilot",
)


def host_named(name: str) -> "Host":
    if name not in HOSTS:
        from rematch_git.base.errors import RematchError

        raise RematchError(f"Unknown host {name!r}: choose from {', '.join(HOSTS)}.")
    host: Host = __import__(f"{__name__}.{name.replace('-', '_')}", fromlist=["HOST"]).HOST
    return host


def all_hosts() -> "list[Host]":
    return [host_named(name) for name in HOSTS]
