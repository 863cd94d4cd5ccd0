"""Telling a real tool error from a guard's block or an empty search, in the same way for every host."""

import re
from itertools import takewhile

from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.session import Ending
from rematch_git.sessions.shell import commands_in

MESSAGE_LENGTH = 600

_GUARD = re.compile(r"\[rematch guard=[^\]\s]{1,200}\]")
_SEARCHES = frozenset({"grep", "egrep", "fgrep", "pgrep", "zgrep", "rg", "ag", "ack"})
_GIT_GREP = RunPattern("git grep")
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
    """Whether an error's text looks like an extension's reason for a block, which pi and OpenCode do not mark
    as one.
    """
    return not _TROUBLE.search(text)


def _ends_in_search(command: str, *, silent: bool) -> bool:
    commands = commands_in(command) if any(name in command for name in _SEARCHES) else None
    if not commands or not (commands[-1].program in _SEARCHES or _GIT_GREP.matches(commands[-1])):
        return False
    # In `make && grep x log`, the exit code may be make's. If so, make has said why.
    return silent or "&&" not in takewhile(bool, (each.joint for each in reversed(commands)))


def shortened(message: str) -> str:
    """A result's start and end, where programs say what went wrong, and any guard's marker."""
    message = message.strip()
    if len(message) <= MESSAGE_LENGTH:
        return message
    half = MESSAGE_LENGTH // 2
    short = f"{message[:half]}\n…\n{message[-half:]}"
    guard = _GUARD.search(message)
    return f"{guard[0]} {short}" if guard and guard[0] not in short else short
