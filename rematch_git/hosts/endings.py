"""Telling a real tool error from a guard's block or an empty search, in the same way for every host."""

import re

from rematch_git.core.session import Ending

MESSAGE_LENGTH = 600

_GUARD = re.compile(r"\[rematch guard=[^\]\s]{1,200}\]")
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*+"|\\.|\d?>&\d""", re.DOTALL)
_SEPARATOR = re.compile(r"[;|&\n]")
_SEARCH = re.compile(r"[\s(]*+(?:\w+=\S*\s+)*+(?:git\s+(?:-C\s+\S+\s+)?|\S*/)?(?:[efpz]?grep|rg|ag|ack)\s")
_TROUBLE = re.compile(
    r"\n|err|fail|not |no such|denied|invalid|timed out|exit|ENOENT|spawn|No bash", re.IGNORECASE
)


def failure(command: str, output: str, exit_code: int | None) -> Ending:
    """How a call ended that the host flags as failed. `exit_code` is None unless a command really ran."""
    if exit_code is None:
        return Ending.BLOCKED if _GUARD.search(output) else Ending.ERROR
    if exit_code == 1 and _ends_in_search(command, silent=not output.strip()):
        return Ending.NOTHING_FOUND
    return Ending.ERROR


def is_bare_reason(text: str) -> bool:
    """pi and OpenCode store an extension's reason for a block bare, whereas a shell says what went wrong."""
    return not _TROUBLE.search(text)


def _ends_in_search(command: str, *, silent: bool) -> bool:
    bare = _QUOTED.sub("_", command).rstrip("; \n")
    if not _SEARCH.match(_SEPARATOR.split(bare)[-1]):
        return False
    # In `make && grep x log`, the exit code may be make's. If so, make has said why.
    return silent or "&&" not in re.split(r"[;\n]", bare)[-1]


def shortened(message: str) -> str:
    """A result's start and end, where programs say what went wrong, and any guard's marker."""
    message = message.strip()
    if len(message) <= MESSAGE_LENGTH:
        return message
    half = MESSAGE_LENGTH // 2
    short = f"{message[:half]}\n…\n{message[-half:]}"
    guard = _GUARD.search(message)
    return f"{guard[0]} {short}" if guard and guard[0] not in short else short
