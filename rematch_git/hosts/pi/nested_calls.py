"""The calls that a tool makes itself, as a codemode script does. pi lists them on that tool's result."""

import re
from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder

from rematch_git.hosts.pi.results import failed
from rematch_git.hosts.records import decode, value_of
from rematch_git.hosts.thread import Thread
from rematch_git.sessions.session import Ending

_ERROR_LENGTH = 500  # pi cuts an error here, and a command's exit code goes with the rest
_PATH = re.compile(r'"path":("(?:[^"\\]|\\.)*")')


class NestedCall(Struct, gc=False):
    id: str = ""
    name: str = "unknown"
    status: str = ""
    arguments: Any = None
    error: str = ""


class NestedCalls(Struct, gc=False):
    calls: list[NestedCall] = []


class _Preview(Struct):
    id: str = ""
    args: str = ""


class _Details(Struct):
    calls: list[_Preview] = []


_DETAILS = Decoder(_Details)


def add_nested(thread: Thread, calls: list[NestedCall], details: Raw) -> None:
    previews = _previews(details) if any(nested.arguments is None for nested in calls) else {}
    for nested in calls:
        thread.call(nested.id, nested.name, nested.arguments or _arguments_in(previews.get(nested.id, "")))
        call = thread.take(nested.id)
        if nested.status == "error":
            # A whole error that names no exit code may be an extension's reason for a block.
            no_details = Raw(b"{}") if len(nested.error) < _ERROR_LENGTH else Raw()
            thread.end(call, *failed("pi", call, nested.error, no_details))
        else:
            thread.end(call, Ending.OK if nested.status == "ok" else Ending.ABORTED)


def _previews(details: Raw) -> dict[str, str]:
    """Return the start of each nested call's arguments. pi drops long ones, but keeps their start in the
    details.
    """
    shown = decode(_DETAILS, details) if details else None
    return {call.id: call.args for call in shown.calls} if shown else {}


def _arguments_in(preview: str) -> object:
    path = _PATH.search(preview)
    return value_of(preview) or (path and {"path": value_of(path[1])})
