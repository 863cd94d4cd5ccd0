"""The decision rules that a policy can name, behind one interface."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from rematch_git.entries.counters import Counters, Outcome, Tally
from rematch_git.entries.deciding import checked, compare, decision_table, outlook
from rematch_git.entries.deciding.arms import count_controls
from rematch_git.entries.deciding.decision_table import Verdict
from rematch_git.entries.deciding.weighing import CONTROLS
from rematch_git.entries.decision import Status, Stratum
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Policy, Thresholds


class DecisionRule(Protocol):
    name: str  # in the policy's `rule`, and in a decision's `by`
    controlled: bool  # it compares with sessions that lacked the entry, so it also needs clean matches
    withholds: bool  # it leaves the entry out of some sessions, to have more to compare with
    lists_every_match: bool  # if so, the rows that a decision lists add up to the counters that it states
    without_history: str  # what a report says when it has too little to compare with

    def next_verdict(
        self,
        trial: Trial,
        admitted: datetime,
        outcomes: Iterable[Outcome],
        thresholds: Thresholds,
        may_keep: Callable[[datetime], bool] = ...,
    ) -> Verdict | None:
        """Return the first change of status that the sessions call for, or None.

        `outcomes` are in time order.
        """

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        """Whether any release would keep the entry after the last of these sessions.

        Earlier sessions are not tested, because a keep may have waited until its domain had room.
        """

    def outlook(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
        """Describe what would decide a provisional or kept trial next."""

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        """Whether an undecided trial has had enough sessions that this rule could have kept it."""

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        """Return the chance that a useless entry is kept.

        `clean` is the share of clean sessions without it.
        """

    def useless_kept_method(self, run: int) -> str:
        """Explain to the user how `useless_kept` is worked out. `run` is the policy's `keep_matches`."""


class _Table:
    name = "table"
    controlled = False
    withholds = False
    lists_every_match = True
    without_history = (
        "There is nothing to compare with. `rematch import --history` reads past sessions for the entries "
        "that you add afterwards."
    )
    next_verdict = staticmethod(decision_table.next_verdict)
    outlook = staticmethod(outlook.outlook)

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        last = outcomes[-1].at
        return _keeps(decision_table.next_verdict(trial, last, outcomes, thresholds, lambda at: at >= last))

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        return counters.matched >= thresholds.keep_matches  # the table keeps on the first sessions or never

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        return None if clean is None else clean**thresholds.keep_matches

    def useless_kept_method(self, run: int) -> str:
        return (
            f"The table keeps an entry whose first {run} sessions go well, with no recurrence and no harm. "
            f"The chance of that is the share that went well without it, to the power of {run}. In past "
            "sessions of one length, recurrence and harm are taken to be independent."
        )


class _Checked:
    name = "checked"
    controlled = True
    withholds = False
    lists_every_match = True
    without_history = (
        "There are no past sessions to compare these entries with, so two bad sessions retire one. "
        "`rematch import --history` reads past sessions, for the entries that you add afterwards."
    )
    next_verdict = staticmethod(checked.next_verdict)
    outlook = staticmethod(checked.outlook)

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        last = outcomes[-1].at
        return _keeps(checked.next_verdict(trial, last, outcomes, thresholds, lambda at: at >= last))

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        return False

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        at_start = TABLE.useless_kept(clean, thresholds)
        return None if at_start is None else at_start + (1 - at_start) * checked.USELESS_KEPT

    def useless_kept_method(self, run: int) -> str:
        return (
            f"`rule: checked` keeps an entry whose first {run} sessions go well. The chance of that is the "
            f"share that went well without it, to the power of {run}. In simulations it also kept up to "
            f"{checked.USELESS_KEPT:.0%} of the useless entries that started badly, so that is added."
        )


class _Compare:
    name = "compare"
    controlled = True
    withholds = True
    lists_every_match = False
    without_history = (
        "These entries can only be compared with sessions that they were withheld from, which takes longer. "
        "`rematch import --history` adds past ones for entries that you add afterwards."
    )
    next_verdict = staticmethod(compare.next_verdict)

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        last = outcomes[-1].at
        return _keeps(
            compare.next_verdict(trial, last, outcomes, thresholds, lambda at: at >= last, least_fall=0)
        )

    def outlook(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
        return compare.outlook(trial, outcomes, thresholds)

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        return False

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        return compare.USELESS_KEPT

    def useless_kept_method(self, run: int) -> str:
        return "For `rule: compare` it is the highest share of useless entries that simulations kept."


TABLE: DecisionRule = _Table()
COMPARE: DecisionRule = _Compare()
CHECKED: DecisionRule = _Checked()
RULES: Mapping[str, DecisionRule] = {each.name: each for each in (TABLE, COMPARE, CHECKED)}


def rule_of(policy: Policy) -> DecisionRule:
    return RULES[policy.rule]


def deciding_rule(policy: Policy, history: Iterable[Stratum], live: Tally) -> DecisionRule:
    """Return the decision rule for one trial.

    `checked` falls back to the table when it has too few controls.
    """
    rule = rule_of(policy)
    return TABLE if rule is CHECKED and count_controls(history, live) < CONTROLS else rule


def accepted_rule(policy: Policy, by: str) -> DecisionRule | None:
    """The rule that a stored decision names, if this policy accepts decisions by it.

    `checked` accepts the table's too. It uses the table itself, and until 0.2 the table was the default.
    """
    rule = rule_of(policy)
    return RULES[by] if by == rule.name or (rule is CHECKED and by == TABLE.name) else None


def withheld_share(policy: Policy) -> float:
    """The share of sessions that go without an entry on trial."""
    return policy.withhold if rule_of(policy).withholds else 0


def _keeps(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.status is Status.KEPT
