"""Compares the sessions that one trial matched, with the entry and without it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from rematch_git.base.statistics import Rate, RateChange, change
from rematch_git.entries.counters import Counters, Flag, Tally
from rematch_git.entries.deciding.arms import NOT_WITHOUT, SESSIONS_IN_ARM
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library


@dataclass(frozen=True, slots=True)
class Tallies:
    """The counted sessions of one trial. A week's key is the ISO date of its Monday."""

    total: Tally = field(default_factory=Tally)
    by_family: Mapping[str, Tally] = field(default_factory=dict)
    by_week: Mapping[str, Tally] = field(default_factory=dict)


class Direction(StrEnum):
    TOO_FEW = "too-few-sessions"
    CLEARLY_LOWER = "clearly-lower"
    LOWER = "lower"
    SAME = "same"
    HIGHER = "higher"
    CLEARLY_HIGHER = "clearly-higher"


def recurrence_with(tally: Tally) -> Rate:
    return _recurrence(tally, Flag.MATCHED, Flag.MOTIVATING)


def recurrence_without(tally: Tally) -> Rate:
    return _recurrence(tally, Flag.HIT, NOT_WITHOUT)


def _recurrence(tally: Tally, having: Flag, without: Flag) -> Rate:
    return Rate(tally.having(having | Flag.RECURRENCE, without), tally.having(having, without))


@dataclass(frozen=True, slots=True)
class WithAndWithout:
    decisions: tuple[Decision, ...]  # the trial's own, in time order, the admission first
    tallies: Tallies
    entry: Entry | None  # as its file is now, if it still has one
    builtin: bool
    status: Status | None  # None once the entry has moved on to another version or round
    replaced: Decision | None = None  # the keep of the entry that has made this one dormant

    @property
    def admission(self) -> Decision:
        return self.decisions[0]

    @property
    def name(self) -> str:
        """The entry's id, with the version unless that is the present one."""
        return self.admission.entry if self.status else self.admission.trial

    @property
    def pinned(self) -> bool:
        return bool(self.entry and self.entry.pinned)

    @property
    def counters(self) -> Counters:
        return self.tallies.total.counters

    @property
    def with_entry(self) -> Rate:
        return recurrence_with(self.tallies.total)

    @property
    def history(self) -> Rate:
        return sum((Rate(part.recurrence, part.sessions) for part in self.admission.without), Rate())

    @property
    def live_without(self) -> Rate:
        return recurrence_without(self.tallies.total)

    @property
    def without(self) -> Rate:
        return self.history + self.live_without

    @property
    def clean_without(self) -> float:
        """Estimate how many sessions without the entry had neither recurrence nor harm.

        The admission stores the two counts separately, so they are taken to be independent within each
        session length.
        """
        past = sum(
            (part.sessions - part.recurrence) * (part.sessions - part.harm) / part.sessions
            for part in self.admission.without
            if part.sessions
        )
        return past + self.tallies.total.having(Flag.HIT, NOT_WITHOUT | Flag.RECURRENCE | Flag.HARM)

    @property
    def motivating(self) -> int:
        """Count the sessions that the entry was written for. They are left out of the comparison."""
        return self.tallies.total.having(Flag.HIT | Flag.MOTIVATING)

    @property
    def guarded(self) -> int:
        return self.tallies.total.having(Flag.GUARDED)

    @property
    def broken(self) -> int:
        """Count the recurrences in which the agent's own calls broke the expectation."""
        return self.tallies.total.having(Flag.MATCHED | Flag.BROKEN)

    @property
    def change(self) -> RateChange | None:
        enough = min(self.with_entry.sessions, self.without.sessions) >= SESSIONS_IN_ARM
        return change(self.without, self.with_entry) if enough else None

    @property
    def finding(self) -> Direction:
        found = self.change
        if found is None:
            return Direction.TOO_FEW
        if found.estimate < 0:
            return Direction.CLEARLY_LOWER if found.high < 0 else Direction.LOWER
        if found.estimate > 0:
            return Direction.CLEARLY_HIGHER if found.low > 0 else Direction.HIGHER
        return Direction.SAME


def comparisons_of(
    library: Library, tallies: Mapping[str, Tallies], shipped: Collection[str]
) -> tuple[WithAndWithout, ...]:
    """Return a comparison for every admitted trial, including past ones, by entry and then by age.

    `shipped` are the ids of the built-in entries, so that one is recognised even after its file is removed.
    """
    lives: dict[str, list[Decision]] = {}
    # Admissions first: a clone with a slow clock may date a decision before its admission.
    for decision in sorted(library.decisions, key=lambda d: d.status is not Status.PROVISIONAL):
        if decision.status is Status.PROVISIONAL:
            lives.setdefault(decision.trial, [decision])
        elif decision.trial in lives:
            lives[decision.trial].append(decision)
    comparisons = []
    for key, life in lives.items():
        trial = library.get(life[0].entry)
        status = trial.status if trial and trial.key == key else None
        entry = trial.entry if trial else None
        successor = library.get(trial.replaced_by) if trial and status is Status.DORMANT else None
        replaced = successor.standing if successor else None
        builtin = entry.builtin if entry else life[0].entry in shipped
        comparisons.append(
            WithAndWithout(tuple(life), tallies.get(key, Tallies()), entry, builtin, status, replaced)
        )
    return tuple(sorted(comparisons, key=lambda comparison: comparison.admission.entry))
