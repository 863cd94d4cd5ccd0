"""Estimates how many entries would have been kept by chance, if no entry had any effect."""

from collections.abc import Iterable
from dataclasses import dataclass

from rematch_git.entries.deciding.arms import SESSIONS_IN_ARM
from rematch_git.entries.deciding.decision_rules import RULES, DecisionRule, deciding_rule
from rematch_git.entries.decision import Status
from rematch_git.entries.policy import Policy
from rematch_git.reporting.comparison import WithAndWithout
from rematch_git.reporting.kill_criterion import kept_by_rule


@dataclass(frozen=True, slots=True)
class Odds:
    """The chance that one trial ends in a keep although its entry does nothing."""

    trial: WithAndWithout
    rule: str
    clean: float | None  # the share of clean sessions without the entry; None with too few of them
    keep: float | None


@dataclass(frozen=True, slots=True)
class Chance:
    judged: tuple[Odds, ...]
    run: int  # the clean sessions in a row that the table asks for

    @property
    def known(self) -> tuple[Odds, ...]:
        return tuple(odds for odds in self.judged if odds.keep is not None)

    @property
    def keeps(self) -> float | None:
        return sum(odds.keep or 0 for odds in self.known) if self.known else None

    @property
    def kept(self) -> int:
        """Count the entries that were really kept, among the trials that `keeps` estimates for."""
        return sum(kept_by_rule(odds.trial) for odds in self.known)


def chance_of(trials: Iterable[WithAndWithout], policy: Policy) -> Chance:
    judged = []
    for trial in trials:
        if rule := _judge_of(trial, policy):
            sessions = trial.without.sessions
            clean = trial.clean_without / sessions if sessions >= SESSIONS_IN_ARM else None
            judged.append(Odds(trial, rule.name, clean, rule.useless_kept(clean, policy.thresholds)))
    return Chance(tuple(judged), policy.thresholds.keep_matches)


def _judge_of(trial: WithAndWithout, policy: Policy) -> DecisionRule | None:
    """Return the decision rule that has judged the trial, or None if it has not yet had a chance to
    be kept.
    """
    if trial.builtin or (trial.entry and trial.entry.in_place):
        return None
    for decision in trial.decisions[1:]:
        # An entry that was shelved for want of sessions never came near a keep.
        unheard = (
            decision.status is Status.DORMANT and decision.counters.matched < policy.thresholds.keep_matches
        )
        if decision.by in RULES and not unheard:
            return RULES[decision.by]
    rule = deciding_rule(policy, trial.admission.without, trial.tallies.total)
    return rule if rule.past_keeping(trial.counters, policy.thresholds) and not trial.pinned else None
