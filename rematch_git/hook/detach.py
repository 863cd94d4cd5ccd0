"""Starts the background worker so that the host neither waits for it nor kills it on exit."""

import os
import sys


def start_worker(top: str, starting: str) -> None:
    # -P keeps the user's repository off the module path.
    command = [sys.executable, "-P", "-m", "rematch_git.hook.worker", top, starting]
    try:
        # Importing subprocess would cost more than all the rest of the hook.
        silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
        os.posix_spawn(sys.executable, command, os.environ, file_actions=silence, setsid=True)
    except (AttributeError, NotImplementedError):  # Windows, or a Python built against an old C library
        import subprocess

        flags = sum(getattr(subprocess, name, 0) for name in ("DETACHED_PROCESS", "CREATE_NEW_PROCESS_GROUP"))
        nothing = subprocess.DEVNULL
        subprocess.Popen(
            command,
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
            start_new_session=True,
            creationflags=flags,
        )
