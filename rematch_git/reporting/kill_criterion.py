"""Decides the report's verdict: is rematch worth keeping in this repository?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from rematch_git.entries.deciding.decision_rules import RULES
from rematch_git.entries.decision import Status
from rematch_git.reporting.comparison import Direction, WithAndWithout

# These are not policy settings, because a bar that can be lowered afterwards tests nothing.
MATCHES_FOR_KEEP = 4
DAYS_SINCE_FIRST = 42
DAYS_USED = 30


class ReportVerdict(StrEnum):
    CONTINUE = "continue"
    STOP = "stop"
    TOO_EARLY = "too-early"


@dataclass(frozen=True, slots=True)
class Use:
    """How long and how often rematch has counted sessions, in UTC days."""

    sessions: int
    first: date | None
    days_since_first: int
    days_used: int
    earliest_stop: date  # if every day from now on has a session

    @classmethod
    def of(cls, sessions_by_day: Mapping[date, int], today: date) -> "Use":
        days = [day for day, sessions in sessions_by_day.items() if sessions]
        first = min(days, default=None)
        since = max(0, (today - first).days) if first else 0
        unused = DAYS_USED - len(days) - (today not in days)
        wait = max(0, DAYS_SINCE_FIRST - since, unused)
        return cls(sum(sessions_by_day.values()), first, since, len(days), today + timedelta(days=wait))

    @property
    def long_enough(self) -> bool:
        return self.days_since_first >= DAYS_SINCE_FIRST and self.days_used >= DAYS_USED


@dataclass(frozen=True, slots=True)
class Criterion:
    kept: tuple[WithAndWithout, ...]  # ever, by a rule
    fallen: tuple[WithAndWithout, ...]
    use: Use

    @property
    def still_kept(self) -> tuple[WithAndWithout, ...]:
        return tuple(trial for trial in self.kept if trial.status is Status.KEPT)

    @property
    def verdict(self) -> ReportVerdict:
        if self.kept or self.fallen:
            return ReportVerdict.CONTINUE
        return ReportVerdict.STOP if self.use.long_enough else ReportVerdict.TOO_EARLY


def kill_criterion(trials: Sequence[WithAndWithout], use: Use) -> Criterion:
    return Criterion(
        kept=tuple(trial for trial in trials if kept_by_rule(trial)),
        fallen=tuple(
            trial for trial in trials if trial.finding in (Direction.LOWER, Direction.CLEARLY_LOWER)
        ),
        use=use,
    )


def kept_by_rule(trial: WithAndWithout) -> bool:
    return not trial.builtin and any(
        decision.status is Status.KEPT
        and decision.by in RULES
        and decision.counters.matched >= MATCHES_FOR_KEEP
        for decision in trial.decisions
    )
