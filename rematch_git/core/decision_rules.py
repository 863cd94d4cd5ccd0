"""The decision rules that a policy can name. Nothing else tells one from another."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from rematch_git.core import compare, decision_table, outlook
from rematch_git.core.counters import Counters, Outcome
from rematch_git.core.decision import Status
from rematch_git.core.decision_table import Verdict
from rematch_git.core.library import Trial
from rematch_git.core.policy import Policy, Thresholds


class DecisionRule(Protocol):
    name: str  # in the policy's `rule`, and in a decision's `by`
    # Whether it judges against controls. It then withholds entries on trial, leaves out the sessions that
    # motivated them, and needs a kept entry's clean matches too. If not, background harm counts against all.
    controlled: bool
    without_history: str  # what a report says when it has too little to compare with

    def next_verdict(
        self,
        trial: Trial,
        admitted: datetime,
        outcomes: Iterable[Outcome],
        thresholds: Thresholds,
        may_keep: Callable[[datetime], bool] = ...,
    ) -> Verdict | None:
        """The first change from the trial's recorded status, given sessions in time order."""

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        """Whether any release would keep the trial after the last of these sessions.

        Not after an earlier one, since a keep can have waited for room in its domain.
        """

    def outlook(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
        """What would decide a provisional or kept trial next."""

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        """Whether a trial that is still undecided has had its chance of a keep."""

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        """The chance of a keep for a useless entry, given the clean share of sessions without it."""

    def useless_kept_method(self, run: int) -> str:
        """How that chance is found, where the policy's `keep_matches` is `run`."""


class _Table:
    name = "table"
    controlled = False
    without_history = (
        "There is nothing to compare with. `rematch import --history` gives that to entries that you add "
        "afterwards, and `rule: compare` withholds an entry on trial from some sessions."
    )
    next_verdict = staticmethod(decision_table.next_verdict)
    outlook = staticmethod(outlook.outlook)

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        last = outcomes[-1].at
        return _keeps(decision_table.next_verdict(trial, last, outcomes, thresholds, lambda at: at >= last))

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        return counters.matched >= thresholds.keep_matches  # it keeps on the first sessions or never

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        return None if clean is None else clean**thresholds.keep_matches

    def useless_kept_method(self, run: int) -> str:
        return (
            f"The table keeps after {run} clean sessions in a row (no recurrence, no harm), so it is "
            f"the clean share to the power of {run}. In history, recurrence and harm are taken to be "
            "independent among sessions of one length."
        )


class _Compare:
    name = "compare"
    controlled = True
    without_history = (
        "Only withheld sessions stand against these entries, so a keep is harder to reach. "
        "`rematch import --history` adds past ones for entries that you add afterwards."
    )
    next_verdict = staticmethod(compare.next_verdict)

    def supports_keep(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> bool:
        last = outcomes[-1].at
        return _keeps(
            compare.next_verdict(trial, last, outcomes, thresholds, lambda at: at >= last, least_fall=0)
        )

    def outlook(self, trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
        return [compare.outlook(trial, outcomes, thresholds)]

    def past_keeping(self, counters: Counters, thresholds: Thresholds) -> bool:
        return False

    def useless_kept(self, clean: float | None, thresholds: Thresholds) -> float | None:
        return compare.USELESS_KEPT

    def useless_kept_method(self, run: int) -> str:
        return "For `rule: compare` it is the most that was let through in simulation."


TABLE: DecisionRule = _Table()
COMPARE: DecisionRule = _Compare()
RULES: Mapping[str, DecisionRule] = {each.name: each for each in (TABLE, COMPARE)}


def rule_of(policy: Policy) -> DecisionRule:
    return RULES[policy.rule]


def withheld_share(policy: Policy) -> float:
    """Of the sessions that could have an entry on trial."""
    return policy.withhold if rule_of(policy).controlled else 0


def _keeps(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.status is Status.KEPT
