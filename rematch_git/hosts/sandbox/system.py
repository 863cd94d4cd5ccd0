"""Finding this machine's sandbox, and proving that it holds before an agent is put in it."""

import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass

from rematch_git.base.plain import plain_line
from rematch_git.hosts.sandbox.bubblewrap import Bubblewrap
from rematch_git.hosts.sandbox.proxy import Proxy
from rematch_git.hosts.sandbox.seatbelt import Seatbelt
from rematch_git.hosts.sandbox.toolchain import own_python
from rematch_git.hosts.sandbox.walls import Sandbox, Walls
from rematch_git.shipped_files import HOOKS


@dataclass(frozen=True, slots=True)
class NoSandbox:
    cause: str  # with its remedy


def system_sandbox() -> Sandbox | NoSandbox:
    if sys.platform == "darwin":
        return tried(Seatbelt("/usr/bin/sandbox-exec"))
    if sys.platform != "linux":
        return NoSandbox("rematch has a sandbox only for Linux and macOS")
    if program := shutil.which("bwrap"):
        return tried(Bubblewrap(program))
    return NoSandbox("bubblewrap is not installed; install your system's `bubblewrap` package")


def tried(box: Sandbox) -> Sandbox | NoSandbox:
    """Run a program in it that tries to read a file and to reach a port, both made for this purpose."""
    with (
        tempfile.NamedTemporaryFile() as file,
        socket.create_server(("127.0.0.1", 0)) as server,
        closing(Proxy(())) as proxy,
    ):
        probe = [sys.executable, "-I", "-S", str(HOOKS / "replay" / "probe.py")]
        probe += [file.name, str(server.getsockname()[1])]
        with box.around(probe, Walls(own_python(), proxy=proxy)) as wrapped:
            inherited = [each.fileno() for each in wrapped.inherited]
            done = subprocess.run(
                wrapped.argv, cwd="/", pass_fds=inherited, capture_output=True, text=True, errors="replace"
            )
    if done.returncode:
        return NoSandbox(box.explain(plain_line(done.stderr[-200:]) or f"exit code {done.returncode}"))
    if leaks := done.stdout.splitlines():
        return NoSandbox(f"{box.name} started, but a program in it could still {' and '.join(leaks)}")
    return box
