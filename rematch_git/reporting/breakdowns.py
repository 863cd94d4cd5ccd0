"""The library's counters, summed by model family, by domain and by week."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from rematch_git.base.statistics import Rate
from rematch_git.entries.counters import Counters, Tally
from rematch_git.entries.decision import Status
from rematch_git.entries.policy import Policy
from rematch_git.reporting.comparison import WithAndWithout, recurrence_with, recurrence_without


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    entries: int
    kept: int
    counters: Counters


@dataclass(frozen=True, slots=True)
class Week:
    """One week's recurrence over all entries. A session counts once for each entry that it matched."""

    monday: date
    with_entry: Rate
    without: Rate


def by_family(trials: Iterable[WithAndWithout]) -> tuple[Group, ...]:
    return _groups(
        (family, trial, tally)
        for trial in trials
        for family, tally in trial.tallies.by_family.items()
        if trial.status and tally.counters.matched
    )


def by_domain(trials: Iterable[WithAndWithout], policy: Policy) -> tuple[Group, ...]:
    """Sum the counters by top-level domain, as the cap does.

    Entries without a domain go under the empty name.
    """
    return _groups(
        (policy.top_domain_of(trial.entry), trial, trial.tallies.total)
        for trial in trials
        if trial.status and trial.entry
    )


def by_week(trials: Sequence[WithAndWithout]) -> tuple[Week, ...]:
    weeks: dict[str, Tally] = defaultdict(Tally)
    for trial in trials:
        for monday, tally in trial.tallies.by_week.items():
            weeks[monday].update(tally)
    return tuple(
        Week(date.fromisoformat(monday), recurrence_with(tally), recurrence_without(tally))
        for monday, tally in sorted(weeks.items())
    )


def _groups(members: Iterable[tuple[str, WithAndWithout, Tally]]) -> tuple[Group, ...]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    statuses: dict[str, Counter[Status | None]] = defaultdict(Counter)
    for name, trial, tally in members:
        tallies[name].update(tally)
        statuses[name][trial.status] += 1
    groups = [
        Group(name, statuses[name].total(), statuses[name][Status.KEPT], tally.counters)
        for name, tally in tallies.items()
    ]
    return tuple(sorted(groups, key=lambda group: (-group.counters.matched, group.name)))
