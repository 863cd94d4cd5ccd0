"""The decision table, `rule: table`. It is applied after each of a trial's sessions, in time order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Thresholds

RARE_MATCHES = 2


@dataclass(slots=True)
class TrialRecord:
    """What the table knows about a trial after some sessions."""

    days_old: float = 0
    matches: list[Outcome] = field(default_factory=list)
    recurrences: list[Outcome] = field(default_factory=list)
    harms: list[Outcome] = field(default_factory=list)
    in_scope: list[Outcome] = field(default_factory=list)  # since the admission
    hits: int = 0  # among those in scope

    @property
    def matched(self) -> int:
        return len(self.matches)

    @property
    def recurrence(self) -> int:
        return len(self.recurrences)

    @property
    def harm(self) -> int:
        return len(self.harms)

    @property
    def recurred(self) -> str:
        """Say what the agent did in the sessions with a recurrence: it broke the expectation, or was
        corrected.
        """
        broken = [Flag.BROKEN in outcome.flags for outcome in self.recurrences]
        if not any(broken):
            return "still had to be corrected"
        return "broke its expectation" if all(broken) else "broke its expectation or had to be corrected"

    def add(self, outcome: Outcome, trial: Trial, admitted: datetime) -> None:
        since = (outcome.at - admitted) / timedelta(days=1)
        self.days_old = max(self.days_old, since if outcome.days_old is None else outcome.days_old)
        if outcome.matched:
            self.matches.append(outcome)
            if Flag.RECURRENCE in outcome.flags:
                self.recurrences.append(outcome)
            if Flag.HARM in outcome.flags:
                self.harms.append(outcome)
        if outcome.at >= admitted and trial.entry.in_scope(outcome.branch):
            self.in_scope.append(outcome)
            self.hits += Flag.HIT in outcome.flags

    def grounds(self, thresholds: Thresholds) -> list[Outcome]:
        """Return the sessions that a decision rests on: the matches or, if there are none, those that did not
        match.
        """
        return self.matches or self.in_scope[: thresholds.sweep_sessions]


def close_together(outcomes: list[Outcome], count: int, days: int) -> bool:
    """Whether the last `count` of these sessions fall within `days` days."""
    return len(outcomes) >= count and outcomes[-1].at - outcomes[-count].at <= timedelta(days=days)


@dataclass(frozen=True, slots=True)
class TableLine:
    status: Status
    holds: Callable[[TrialRecord, Thresholds], bool]
    becomes: Status
    because: str


# An entry that hardly ever applies is shelved under every decision rule.
LAPSES = (
    TableLine(
        Status.PROVISIONAL,
        lambda r, t: r.days_old >= t.trial_days and 1 <= r.matched <= RARE_MATCHES,
        Status.DORMANT,
        "matched only {r.matched} of the sessions in {t.trial_days} days",
    ),
    TableLine(  # the "sweep": an entry that never matched
        Status.PROVISIONAL,
        lambda r, t: (
            r.days_old >= t.trial_days
            and r.matched == 0
            and len(r.in_scope) >= t.sweep_sessions
            and r.hits <= t.sweep_hits
        ),
        Status.DORMANT,
        "never matched in {t.trial_days} days and {t.sweep_sessions} or more sessions",
    ),
)

CLEAN_START = TableLine(
    Status.PROVISIONAL,
    lambda r, t: r.matched >= t.keep_matches and r.recurrence == 0 and r.harm == 0,
    Status.KEPT,
    "{r.matched} matched sessions, no recurrence, no harm",
)

# The first line whose condition holds decides.
TABLE = (
    CLEAN_START,
    TableLine(
        Status.PROVISIONAL,
        lambda r, t: r.recurrence >= t.retire_recurrences,
        Status.RETIRED,
        "the agent {r.recurred} in {r.recurrence} of {r.matched} matched sessions",
    ),
    TableLine(
        Status.PROVISIONAL,
        lambda r, t: r.harm >= t.retire_harms,
        Status.RETIRED,
        "harm in {r.harm} of {r.matched} matched sessions",
    ),
    TableLine(
        Status.PROVISIONAL,
        lambda r, t: r.matched >= t.dormant_matches,
        Status.DORMANT,
        "{r.matched} matched sessions without a clear result",
    ),
    *LAPSES,
    TableLine(
        Status.KEPT,
        lambda r, t: close_together(r.harms, t.retire_harms, t.window_days),
        Status.RETIRED,
        "harm in {t.retire_harms} matched sessions within {t.window_days} days",
    ),
    TableLine(
        Status.KEPT,
        lambda r, t: close_together(r.recurrences, t.retire_recurrences, t.window_days),
        Status.RETIRED,
        "the agent {r.recurred} in {t.retire_recurrences} matched sessions within {t.window_days} days",
    ),
)


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    because: str
    after: Outcome  # the session that settled it
    sessions: tuple[str, ...]  # the sessions that the verdict rests on


def next_verdict(
    trial: Trial,
    admitted: datetime,
    outcomes: Iterable[Outcome],
    thresholds: Thresholds,
    may_keep: Callable[[datetime], bool] = lambda _: True,
) -> Verdict | None:
    """Return the first change of status that the sessions call for, or None. `outcomes` are in time order."""
    if trial.entry.pinned:
        return None
    lines = [line for line in TABLE if line.status is trial.recorded]
    if trial.entry.builtin:
        lines = [line for line in lines if line.becomes is not Status.DORMANT]
    record = TrialRecord()
    for outcome in outcomes:
        record.add(outcome, trial, admitted)
        line = next((line for line in lines if line.holds(record, thresholds)), None)
        if line and (line.becomes is not Status.KEPT or may_keep(outcome.at)):
            grounds = record.grounds(thresholds)
            because = line.because.format(r=record, t=thresholds)
            return Verdict(line.becomes, because, outcome, tuple(ground.session for ground in grounds))
    return None
