"""Turns a call that a hook is asked about into the `Call` that a transcript would show once it
had succeeded.
"""

import os
from contextlib import suppress
from pathlib import Path

from rematch_git.hosts.added_lines import changed_lines, lines_of
from rematch_git.hosts.thread import Thread
from rematch_git.sessions.session import Call, Ending

_LARGEST_FILE = 10_000_000


def asked_call(tool: str, arguments: object, *, at: float = 0.0, about_to_run_in: str = "") -> Call:
    """Build the call.

    With `about_to_run_in`, lines that a file to be overwritten already has do not count as added.
    """
    thread = Thread()
    thread.at = at
    thread.call("", tool, arguments)
    call = thread.take("")
    if about_to_run_in and call.overwrites and call.changed:
        old = Path(about_to_run_in, os.path.expanduser(call.changed[0]))
        with suppress(OSError):
            if old.is_file() and old.stat().st_size <= _LARGEST_FILE:
                held = lines_of(old.read_text("utf-8", "replace"))
                call.added = {
                    path: "\n".join(changed_lines(held, lines_of(new))[0]) for path, new in call.added.items()
                }
    thread.end(call, Ending.OK)
    return next(event for event in thread.events() if isinstance(event, Call))
