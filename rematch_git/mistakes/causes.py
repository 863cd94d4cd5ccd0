"""Groups the slips of all sessions by their cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rematch_git.mistakes.fixes import calls_after, fix_for, second_try
from rematch_git.mistakes.known_errors import Kind
from rematch_git.mistakes.masking import Mask
from rematch_git.mistakes.slips import Slip, slips_in
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import ToolCall

SESSIONS = 3
_AGREEING = 2


@dataclass(frozen=True, slots=True)
class Occurrence:
    slip: Slip
    call: ToolCall
    number: int  # of its session, among all
    fix: str | None


@dataclass(frozen=True)
class Cause:
    occurrences: tuple[Occurrence, ...]  # oldest first

    @cached_property
    def sessions(self) -> list[int]:
        return sorted({each.number for each in self.occurrences})

    @cached_property
    def heads(self) -> list[str]:
        """The kinds of call that failed, the most frequent first. One that failed once only is left out."""
        counts = Counter(head for head, _ in {(each.slip.head, each.number): 0 for each in self.occurrences})
        return [head for head, count in counts.most_common() if count > 1] or list(counts)

    @cached_property
    def example(self) -> Occurrence:
        """The latest occurrence of the most frequent kind of call."""
        return next(each for each in reversed(self.occurrences) if each.slip.head == self.heads[0])

    @cached_property
    def masked(self) -> Mask:
        return Mask(each.call for each in self.occurrences)

    @property
    def kind(self) -> Kind:
        return self.example.slip.kind

    @property
    def culprit(self) -> str:
        return self.example.slip.culprit

    @cached_property
    def missing_files(self) -> list[str]:
        if self.kind is Kind.ENDING:
            return list(dict.fromkeys(each.slip.named for each in self.occurrences))
        return [self.culprit] if self.kind is Kind.PATH else []

    @cached_property
    def fix(self) -> str | None:
        """What worked next, if two sessions agree on it."""
        if self.kind is Kind.ENDING:
            return self.example.slip.named + self.culprit
        by_session = {(each.fix, each.number): 0 for each in reversed(self.occurrences) if each.fix}
        counts = Counter(fix for fix, _ in by_session)
        return next((fix for fix, count in counts.most_common(1) if count >= _AGREEING), None)


def causes_in(digests: Sequence[Digest]) -> list[Cause]:
    """The causes that were seen in enough sessions. `digests` are oldest first."""
    found: dict[tuple[Kind, str, str], list[Occurrence]] = defaultdict(list)
    occurrences = [each for number, digest in enumerate(digests) for each in _occurrences(digest, number)]
    for each in _with_endings(occurrences):
        found[each.slip.kind, each.slip.group, each.slip.culprit].append(each)
    causes = (Cause(tuple(alike)) for alike in found.values())
    return [cause for cause in causes if len(cause.sessions) >= SESSIONS]


def _with_endings(occurrences: Sequence[Occurrence]) -> Iterable[Occurrence]:
    """If several missing files lack only the same ending, that ending is the culprit of them all."""
    endings = {each.slip.culprit: ending for each in occurrences if (ending := _ending_left_out(each))}
    files = Counter(endings.values())
    for each in occurrences:
        slip = each.slip
        if slip.kind is Kind.PATH and files[ending := endings.get(slip.culprit, "")] > 1:
            each = replace(each, slip=replace(slip, kind=Kind.ENDING, culprit=ending, named=slip.culprit))
        yield each


def _ending_left_out(occurrence: Occurrence) -> str:
    """`.md`, if `notes` was missing, and `notes.md` was suggested or read next."""
    if occurrence.slip.kind is not Kind.PATH:
        return ""
    path = occurrence.slip.culprit
    name = re.escape(path.rpartition("/")[2])
    found = re.search(rf"Did you mean {name}(\.\w+)\?", occurrence.call.error) or re.fullmatch(
        rf"{re.escape(path)}(\.\w+)", occurrence.fix or ""
    )
    return found[1] if found else ""


def _occurrences(digest: Digest, number: int) -> Iterator[Occurrence]:
    calls = digest.calls[digest.inherited_calls :]
    for at, call in enumerate(calls):
        if not call.error and call.ending is not Ending.ERROR:
            continue
        slips, later = slips_in(call), calls_after(calls, at)
        for slip in slips:
            # To look for a file before writing it is no mistake.
            if slip.kind is not Kind.PATH or not any(slip.culprit in each.edited for each in calls[at:]):
                yield Occurrence(slip, call, number, fix_for(slip, call, later))
        if not slips:
            yield from (Occurrence(slip, call, number, fix) for slip, fix in second_try(call, later))
