"""Tool errors: their signatures, and the clusters that count as harm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rematch_git.core.hashes import short_hash
from rematch_git.core.session import Call, Ending

ERRORS_IN_CLUSTER = 3
RESULTS_IN_WINDOW = 6

_WORD = r"""(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&])*"""
_SETUP = re.compile(
    rf"(?:[\s(]*(?:(?:cd\s+|export\s+){_WORD}\s*(?:&&|;|\n)"
    rf"|\w+={_WORD}\s|(?:sudo|env|time)\s|timeout\s+\S+\s))*"
    r"[\s(]*([^\s;)]*)"
)
_EXIT_LINE = re.compile(r"(?:exit code|(?:command|process) exited with code|wall time)\b", re.IGNORECASE)
_TELLING = re.compile(r"error|fail|fatal|not found|no such|cannot|denied|exception|invalid", re.IGNORECASE)
_PARTICULARS = re.compile(r"""\S*[/\\]\S*|'[^']*'|"[^"]*"|`[^`]*`|\b[0-9a-f]{7,}\b|\d+""")


@dataclass(frozen=True, slots=True)
class Failure:
    """A real tool error."""

    tool: str
    program: str
    message: str  # the line of output that tells most

    @classmethod
    def of(cls, call: Call) -> "Failure":
        lines = [line.strip()[:200] for line in call.message.splitlines()]
        lines = [line for line in lines if line and not _EXIT_LINE.match(line)]
        telling = next(filter(_TELLING.search, lines), lines[-1] if lines else "")
        start = _SETUP.match(call.command[:500])
        return cls(call.tool, start[1].rpartition("/")[2] if start else "", telling)

    @property
    def signature(self) -> str:
        """The same for errors that differ only in paths, quoted names and numbers."""
        message = " ".join(_PARTICULARS.sub("_", self.message.lower()).split())
        return short_hash(f"{self.tool}\n{self.program}\n{message}", 8)


def clusters_in(calls: Sequence[Call]) -> list[tuple[Failure, ...]]:
    """The clusters in one thread of calls. Overlapping ones are joined."""
    results = [call for call in calls if call.ending in (Ending.OK, Ending.ERROR)]
    errors = [place for place, call in enumerate(results) if call.ending is Ending.ERROR]
    groups: list[list[int]] = []
    for first in range(len(errors) - ERRORS_IN_CLUSTER + 1):
        run = errors[first : first + ERRORS_IN_CLUSTER]
        if run[-1] - run[0] >= RESULTS_IN_WINDOW:
            continue
        if groups and run[0] <= groups[-1][-1]:
            groups[-1] += [place for place in run if place > groups[-1][-1]]
        else:
            groups.append(run)
    return [tuple(Failure.of(results[place]) for place in group) for group in groups]
