"""Which lines of a file a shell command shows to the agent."""

import re
import sys
from collections.abc import Sequence

from rematch_git.sessions.shell import Command

_WHOLE = ("cat", "nl", "less", "more", "bat", "tac")
_COUNT = re.compile(r"(?:^| )(?:-n ?|--lines[= ]|-)(\d+)(?= |$)")
_RANGE = re.compile(r"(?:^| )(\d+),(\d+|\$) ?p(?= |$)")
_HEAD_BY_DEFAULT = 10


def lines_shown(commands: Sequence[Command], at: int) -> range | None:
    """The numbers of the lines that the command at `at` surely shows, after the pipe that follows it.

    It is empty if the lines cannot be told, as for `tail`, and None for a search such as `grep`.
    """
    shown: range | None = range(1, sys.maxsize)
    for place, command in enumerate(commands[at:]):
        if shown is None or (place and command.joint != "|"):
            break
        shown = None if command.outputs else _passed_on(command, shown)
    return shown


def _passed_on(command: Command, lines: range) -> range | None:
    arguments = " ".join(command.words[1:])
    if command.program in _WHOLE:
        return lines
    if command.program == "head" and not re.search(r"(?:^| )(?:-c|--bytes)", arguments):
        count = _COUNT.search(arguments)
        return lines[: int(count[1]) if count else _HEAD_BY_DEFAULT]
    if command.program == "sed" and "-n" in command.words and (found := _RANGE.search(arguments)):
        return lines[max(int(found[1]) - 1, 0) : None if found[2] == "$" else int(found[2])]
    return range(0) if command.program in ("head", "tail", "sed") else None
