"""Tool errors: their signatures, and the clusters that count as harm."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rematch_git.base.hashes import short_hash
from rematch_git.sessions.session import Call, Ending
from rematch_git.sessions.shell import opening_program

ERRORS_IN_CLUSTER = 3
RESULTS_IN_WINDOW = 6

_EXIT_LINE = re.compile(r"(?:exit code|(?:command|process) exited with code|wall time)\b", re.IGNORECASE)
_TELLING = re.compile(r"error|fail|fatal|not found|no such|cannot|denied|exception|invalid", re.IGNORECASE)
_PARTICULARS = re.compile(r"""\S*[/\\]\S*|'[^']*'|"[^"]*"|`[^`]*`|\b[0-9a-f]{7,}\b|\d+""")


@dataclass(frozen=True, slots=True)
class Failure:
    """A real tool error."""

    tool: str
    program: str
    message: str  # the line of output that tells most
    call: int | None = None  # its place among the session's calls
    unmasked_signature: str = ""  # kept where a secret in the message was masked

    @classmethod
    def of(cls, call: Call, number: int | None = None) -> "Failure":
        lines = [line.strip()[:200] for line in call.message.splitlines()]
        lines = [line for line in lines if line and not _EXIT_LINE.match(line)]
        telling = next(filter(_TELLING.search, lines), lines[-1] if lines else "")
        return cls(call.tool, opening_program(call.command) if call.command else "", telling, number)

    @property
    def signature(self) -> str:
        """Return a hash that is the same for errors that differ only in paths, quoted names and numbers."""
        message = " ".join(_PARTICULARS.sub("_", self.message.lower()).split())
        return self.unmasked_signature or short_hash(f"{self.tool}\n{self.program}\n{message}", 8)


def clusters_in(calls: Sequence[Call]) -> Iterator[tuple[Failure, ...]]:
    """Yield the clusters of errors.

    Each is within one thread, so subagents that each fail once make no cluster.
    """
    threads = defaultdict(list)
    for number, call in enumerate(calls):
        if call.ending in (Ending.OK, Ending.ERROR) and not call.inherited:
            threads[call.thread].append(number)
    for _, numbers in sorted(threads.items()):
        errors = [place for place, number in enumerate(numbers) if calls[number].ending is Ending.ERROR]
        for group in _close_together(errors):
            yield tuple(Failure.of(calls[numbers[place]], numbers[place]) for place in group)


def _close_together(errors: list[int]) -> list[list[int]]:
    """Group the errors that are close enough to form a cluster, joining groups that overlap."""
    groups: list[list[int]] = []
    for first in range(len(errors) - ERRORS_IN_CLUSTER + 1):
        run = errors[first : first + ERRORS_IN_CLUSTER]
        if run[-1] - run[0] >= RESULTS_IN_WINDOW:
            continue
        if groups and run[0] <= groups[-1][-1]:
            groups[-1] += [place for place in run if place > groups[-1][-1]]
        else:
            groups.append(run)
    return groups
