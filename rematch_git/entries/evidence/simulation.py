"""The life of an imaginary entry under the real rules, for `rematch backtest` and the benchmark."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from rematch_git.entries.counters import Flag, Outcome, Tally
from rematch_git.entries.deciding.decision_rules import deciding_rule, withheld_share
from rematch_git.entries.deciding.decision_table import Verdict
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.evidence.history import SessionSample, strata
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Policy
from rematch_git.sessions.delivery import is_withheld

if TYPE_CHECKING:
    from rematch_git.sessions.delivery import Card

_ENTRY = Entry("imaginary", "An entry that only a simulation loads.")
_ADMITTED = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Fork:
    """One matching session, as it would go with the entry and without it."""

    with_entry: SessionSample
    without: SessionSample


@dataclass(frozen=True, slots=True)
class Life:
    first: Status  # the status with which the trial ended
    sessions: int  # the matching sessions that this took
    retired_at: int | None = None  # for a kept entry, the matching session after which it was retired

    def status_after(self, sessions: int) -> Status:
        if self.retired_at is not None and self.retired_at <= sessions:
            return Status.RETIRED
        return self.first if self.sessions <= sessions else Status.PROVISIONAL


@dataclass(frozen=True, slots=True)
class Endings:
    """The share of simulated entries in each status after some number of sessions.

    The first four sum to 1.
    """

    kept: float
    retired: float
    dormant: float
    provisional: float
    kept_then_retired: float  # part of `retired`

    @classmethod
    def of(cls, lives: Sequence[Life], sessions: int) -> "Endings":
        ends = Counter(life.status_after(sessions) for life in lives)
        lost = sum(life.retired_at is not None and life.retired_at <= sessions for life in lives)
        statuses = (Status.KEPT, Status.RETIRED, Status.DORMANT, Status.PROVISIONAL)
        return cls(*(count / len(lives) for count in (*(ends[status] for status in statuses), lost)))


def live(
    policy: Policy, history: Iterable[SessionSample], sessions: Sequence[Fork], spacing: timedelta, name: str
) -> Life:
    """Simulate one entry's life.

    `name` goes into each session's id, which decides where the entry is withheld.
    """
    trial = Trial(_ENTRY, 1, (replace(bare_admission(_ENTRY), without=strata(history)),))
    next_verdict = deciding_rule(policy, trial.history, Tally()).next_verdict
    card: Card = {
        "trial": trial.key,
        "text": _ENTRY.text,
        "branch": None,
        "families": [],
        "not_families": [],
        "withhold": withheld_share(policy),
    }

    def outcome(index: int, on_trial: bool) -> Outcome:
        session = f"{name}-{index}"
        withheld = on_trial and is_withheld(card, session)
        sample = sessions[index].without if withheld else sessions[index].with_entry
        flags = _FLAGS[withheld, sample.recurrence, sample.harm]
        return Outcome(session, _ADMITTED + spacing * (index + 1), flags, inputs=sample.inputs)

    def number(verdict: Verdict) -> int:
        return (verdict.after.at - _ADMITTED) // spacing

    indexes = range(len(sessions))
    first = next_verdict(trial, _ADMITTED, (outcome(index, True) for index in indexes), policy.thresholds)
    if first is None:
        return Life(Status.PROVISIONAL, len(sessions))
    took = number(first)
    if first.status is not Status.KEPT:
        return Life(first.status, took)
    kept = replace(trial, decisions=(*trial.decisions, replace(trial.decisions[0], status=Status.KEPT)))
    later = next_verdict(
        kept, _ADMITTED, (outcome(index, index < took) for index in indexes), policy.thresholds
    )
    return Life(Status.KEPT, took, number(later) if later else None)


def bare_admission(entry: Entry) -> Decision:
    """Make a stand-in admission, with just the fields that are needed to judge sessions against the entry."""
    bare = Decision(entry.id, Status.PROVISIONAL, entry.text, "", entry.version, 1, _ADMITTED, "user")
    return replace(
        bare, trigger=entry.trigger, redirect_class=entry.redirect_class, cues=entry.cues, expect=entry.expect
    )


_FLAGS = {
    (withheld, recurrence, harm): Flag(
        (Flag.HIT | Flag.WITHHELD if withheld else Flag.MATCHED)
        + Flag.RECURRENCE * recurrence
        + Flag.HARM * harm
    )
    for withheld in (False, True)
    for recurrence in (False, True)
    for harm in (False, True)
}
