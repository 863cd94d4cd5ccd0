"""Entries with their statuses, derived from the set of decisions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import Problem
from rematch_git.entries.decision import Decision, Status, Stratum, trial_key
from rematch_git.entries.entry import Entry


@dataclass(frozen=True, slots=True)
class Trial:
    """An entry's current version in its latest round, with the decisions made about it."""

    entry: Entry
    round: int
    decisions: tuple[Decision, ...]
    successor: str | None = None  # the kept entry that `replaces` it

    @property
    def blocks(self) -> bool:
        """Whether the entry blocks, in which case only a person can end it.

        Approvals are ignored, so all clones agree.
        """
        return self.entry.enforcement == "block"

    @property
    def replaced_by(self) -> str | None:
        return None if self.blocks or self.entry.in_place else self.successor

    @property
    def key(self) -> str:
        return trial_key(self.entry.id, self.entry.version, self.round)

    @property
    def admission(self) -> Decision | None:
        """Return the decision that started the trial.

        If several clones admitted this version, the earliest counts.
        """
        return next((d for d in self.decisions if d.status is Status.PROVISIONAL), None)

    @property
    def history(self) -> tuple[Stratum, ...]:
        """The matching sessions before the admission, as its file records them for every clone."""
        return admission.without if (admission := self.admission) else ()

    @property
    def standing(self) -> Decision | None:
        """The decision that gives the recorded status."""
        return max(self.decisions, key=lambda decision: decision.status.strength, default=None)

    @property
    def recorded(self) -> Status:
        return self.standing.status if self.standing else Status.PROVISIONAL

    @property
    def status(self) -> Status:
        return Status.DORMANT if self.replaced_by and self.recorded is not Status.RETIRED else self.recorded


class Library:
    def __init__(
        self,
        entries: Iterable[Entry],
        decisions: Iterable[Decision],
        unreadable: Mapping[str, Problem] | None = None,  # by id, the entries whose files are bad
    ) -> None:
        self.unreadable = unreadable or {}
        self.entries = tuple(sorted(entries, key=lambda entry: entry.id))
        self.decisions = tuple(sorted(set(decisions), key=_in_time_order))
        by_version = defaultdict(list)
        for decision in self.decisions:
            by_version[decision.entry, decision.version].append(decision)
        trials = [_latest_round(entry, by_version[entry.id, entry.version]) for entry in self.entries]
        successors = {
            trial.entry.replaces: trial.entry.id
            for trial in trials
            if trial.recorded is Status.KEPT and trial.entry.replaces != trial.entry.id
        }
        self._trials = {t.entry.id: replace(t, successor=successors.get(t.entry.id)) for t in trials}

    def __iter__(self) -> Iterator[Trial]:
        return iter(self._trials.values())

    def get(self, entry_id: str | None) -> Trial | None:
        return self._trials.get(entry_id or "")

    def __getitem__(self, entry_id: str) -> Trial:
        if trial := self.get(entry_id):
            return trial
        raise RematchError(self.lacks(entry_id))

    def lacks(self, entry_id: str) -> str:
        """Return the error message for an id that names no readable entry."""
        if entry_id in self.unreadable:
            return str(self.unreadable[entry_id])
        close = get_close_matches(entry_id, self._trials, n=1)
        remedy = f"did you mean {close[0]}?" if close else "`rematch ls` lists them"
        return f"there is no entry {entry_id}; {remedy}"

    def admission_of(self, trial: str) -> Decision | None:
        """Return the admission for a trial key, which may name an earlier version or round."""
        return next((d for d in self.decisions if d.status is Status.PROVISIONAL and d.trial == trial), None)

    def life_of(self, entry_id: str) -> list[Decision]:
        return [decision for decision in self.decisions if decision.entry == entry_id]

    def adding(self, *decisions: Decision) -> "Library":
        return Library(self.entries, [*self.decisions, *decisions], self.unreadable)


def _in_time_order(decision: Decision) -> tuple[object, ...]:
    content = (decision.because, decision.rows, sorted(decision.baseline), repr(decision.without))
    return (decision.at, decision.round, decision.status.strength, decision.trial, *content)


def _latest_round(entry: Entry, decisions: list[Decision]) -> Trial:
    latest = max((decision.round for decision in decisions), default=1)
    return Trial(entry, latest, tuple(decision for decision in decisions if decision.round == latest))
