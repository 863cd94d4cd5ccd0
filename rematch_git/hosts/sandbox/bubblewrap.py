"""The sandbox on Linux: an empty file system and an empty network, to which the allowed things are added."""

import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rematch_git.hosts.sandbox.proxy import Proxy, in_background, proxy_variables
from rematch_git.hosts.sandbox.toolchain import links_to
from rematch_git.hosts.sandbox.walls import Walls, Wrapped, outermost
from rematch_git.shipped_files import HOOKS

_PROXY_PORT = 31_280  # the sandbox has a network of its own, so this port is free there
# Kernel settings that forbid the user namespaces that bubblewrap needs: the value that does, and the cause.
_OBSTACLES = {
    "kernel/apparmor_restrict_unprivileged_userns": (
        "1",
        "AppArmor does not let bubblewrap create user namespaces, as is usual from Ubuntu 24.04 on; "
        "give bwrap an AppArmor profile that allows `userns` (docs/replay.md has one)",
    ),
    "kernel/unprivileged_userns_clone": (
        "0",
        "this kernel lets only root create user namespaces; set kernel.unprivileged_userns_clone to 1",
    ),
    "user/max_user_namespaces": (
        "0",
        "user namespaces are turned off in this kernel; raise user.max_user_namespaces",
    ),
}


@dataclass(frozen=True, slots=True)
class Bubblewrap:
    program: str
    kernel_settings: Path = Path("/proc/sys")
    name: str = "bubblewrap"

    @contextmanager
    def around(self, argv: Sequence[str], walls: Walls) -> Iterator[Wrapped]:
        # Without --cap-drop, root could make any mount writable again.
        flags = [self.program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        flags += _mounts(walls)
        if not (proxy := walls.proxy):
            yield Wrapped([*flags, "--share-net", "--", *argv])
            return
        ours, theirs = socket.socketpair()
        with theirs:
            in_background(_serve_listeners, ours, proxy)
            script = [sys.executable, "-I", "-S", str(HOOKS / "replay" / "listen.py"), str(theirs.fileno())]
            places = [f"127.0.0.1:{_PROXY_PORT}", *(f"{each.host}:{each.port}" for each in proxy.local)]
            yield Wrapped(
                [*flags, "--", *script, ",".join(places), *argv], proxy_variables(_PROXY_PORT), [theirs]
            )

    def explain(self, error: str) -> str:
        for name, (value, cause) in _OBSTACLES.items() if os.geteuid() else ():
            with suppress(OSError):
                if (self.kernel_settings / name).read_text().strip() == value:
                    return cause
        return (
            f"bubblewrap is installed, but failed ({error}); a container must allow it to create namespaces"
        )


def _serve_listeners(channel: socket.socket, proxy: Proxy) -> None:
    """Receive the sockets that `listen.py` opened inside the sandbox, each with its number in the list."""
    with channel:
        while (message := socket.recv_fds(channel, 1, 1))[1]:
            number, listener = message[0][0], socket.socket(fileno=message[1][0])
            if number:
                proxy.forward(listener, proxy.local[number - 1])
            else:
                proxy.serve(listener)


def _mounts(walls: Walls) -> list[str]:
    flags = ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"]
    real = outermost([path.resolve() for path in walls.readable])
    for path in real:
        flags += ["--ro-bind-try", str(path), str(path)]
    mounted = {*real, Path("/proc"), Path("/dev")}
    for link in sorted({link for path in walls.readable for link in links_to(path)}):
        if mounted.isdisjoint(link.parents):
            flags += ["--symlink", os.readlink(link), str(link)]
    for path in walls.hidden:
        flags += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    for file, cover in walls.covers.items():
        flags += ["--ro-bind", str(cover), str(file)]
    for folder in walls.writable:
        flags += ["--bind", str(folder), str(folder)]
    return [*flags, "--remount-ro", "/"]
