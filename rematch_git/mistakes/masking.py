"""Takes out of an error or a command what says who ran it, and where."""

import getpass
import re
import socket
from collections.abc import Iterable
from contextlib import suppress

from rematch_git.base.home_paths import has_home_path
from rematch_git.base.private_text import without_home
from rematch_git.base.secrets import redact
from rematch_git.sessions.steps import ToolCall

PLACEHOLDER = r"\[(?:user|host|secret)\]|<top folder>"
_HOME_OWNER = re.compile(r"[\\/](?:home|Users)[\\/]+([\w.-]+(?: [A-Z][\w.-]*(?=[\\/]))?)")
_NAMED_IN_ERROR = re.compile(
    r"(?i)\b(?:user(?:name)?|host(?:name)?|role|account):? ['\"]?([\w.-]*\w)['\"]?"
    r"(?= (?:is|does|has|was|cannot|not)\b|$)"
)
_HOST = re.compile(
    r"(?<=://)[^\s/'\"]+|\b\d{1,3}(?:\.\d{1,3}){3}\b|(?<![\w./-])(?:[\w-]+[.@])+"
    r"(?:com|net|org|io|edu|gov|cloud|local|lan|internal|corp|intra)(?![\w-]|\.\w)"
)
# These are no one's own name, and commands have them as plain words.
_COMMON = frozenset({"root", "admin", "dev", "test", "main", "server", "localhost", "name", "python"})


class Mask:
    """For the texts of some calls, all of which may show a name."""

    def __init__(self, calls: Iterable[ToolCall]) -> None:
        names, tops = set(), set()
        with suppress(OSError, KeyError):  # a container's user may have no name
            names.add(getpass.getuser())
        for call in calls:
            tops.add(call.where.worktree)
            names.update(_HOME_OWNER.findall(f"{call.where.worktree}/ {call.command} {call.error}"))
            names.update(_NAMED_IN_ERROR.findall(call.error))
        self._tops = sorted(filter(None, tops), key=len, reverse=True)
        self._users, self._host = _any_of(names), _any_of([socket.gethostname().partition(".")[0]])

    def __call__(self, text: str) -> str:
        """The text without secrets, home folders, users and hosts, and with paths from the worktree's top."""
        for top in self._tops:
            text = text.replace(f"{top}/", "").replace(top, "<top folder>")
        text = self._users.sub("[user]", _HOST.sub("[host]", redact(text)))
        return self._host.sub("[host]", without_home(text))


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    own = (n for n in names if len(n) > 2 and n.lower() not in _COMMON and has_home_path(f"/Users/{n}/"))
    choices = "|".join(map(re.escape, sorted(own, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![a-z\d])(?:{choices})(?![a-z\d])", re.IGNORECASE)
