"""Decides when a replay has run enough, and what its verdict is.

The runs are tested only at a few fixed points, called looks, which share one error rate. So a useless lesson
is said to help at most 5% of the time, wherever the replay stops.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from rematch_git.base.statistics import fisher_tails, highest_unseen_rate
from rematch_git.entries.replay_results.runs import Arm, Run, RunCounts, by_task

USUAL_RUNS = 24
MOST_RUNS = 200

_ERROR_RATE = 0.05
_SPENT_EARLY = 0.015
_EARLY_LOOKS = (5, 8, 16, 32, 64)  # in pairs of runs
_FEWEST = 3  # judged runs in an arm, for a verdict that rests on no test
_FEWEST_EARLY = 8


class ReplayVerdict(StrEnum):
    HELPS = "helps"
    IGNORED = "ignored"
    NEEDLESS = "needless"
    HURTS = "hurts"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True, slots=True)
class Conclusion:
    verdict: ReplayVerdict
    because: str
    p: float  # one-sided: of `hurts` for that verdict, and otherwise of `helps`
    runs_to_settle: int = 0  # for `inconclusive`: how many runs would settle it, or 0 if none would


def looks(pairs: int) -> dict[int, float]:
    """Return the numbers of pairs after which the runs are tested, each with the p-value that is needed
    there.
    """
    early = [count for count in _EARLY_LOOKS if count < pairs]
    last = _ERROR_RATE - _SPENT_EARLY if early else _ERROR_RATE
    return {**{count: _SPENT_EARLY / len(early) for count in early}, pairs: last}


def conclude(runs: Sequence[Run], pairs: int, what: str = "broken") -> Conclusion | None:
    """Return the verdict at one of the `looks`, or None if more runs are needed.

    `what` is the word for a bad run.
    """
    level, last = looks(pairs)[len(runs) // 2], len(runs) == 2 * pairs
    given, control = RunCounts.of(runs, Arm.WITH), RunCounts.of(runs, Arm.WITHOUT)
    strata = by_task(runs).values()
    fewer, more = fisher_tails((a.broken, a.followed, b.broken, b.followed) for a, b in strata)
    _, more_failed = fisher_tails((a.failed, a.passed, b.failed, b.passed) for a, b in strata)
    counts = f"{what} in {given} runs with it, and {control} without"
    if more <= level:
        return Conclusion(ReplayVerdict.HURTS, f"{counts} ({_p(more)})", more)
    if more_failed <= level:
        return Conclusion(ReplayVerdict.HURTS, f"{counts}, but {checks(given, control)}", more_failed)
    if fewer <= level:
        return Conclusion(ReplayVerdict.HELPS, f"{counts} ({_p(fewer)})", fewer)
    if not control.broken and control.judged >= (_FEWEST if last else _FEWEST_EARLY):
        bound = (
            f"so without it the rate is below {highest_unseen_rate(control.judged):.0%}, at 95% confidence"
        )
        return Conclusion(ReplayVerdict.NEEDLESS, f"{counts}; {bound}", fewer)
    if _is_ignored(given, control) if last else given.broken == given.runs:
        return Conclusion(ReplayVerdict.IGNORED, counts, fewer)
    if not last:
        return None
    return Conclusion(
        ReplayVerdict.INCONCLUSIVE, f"{counts} ({_p(fewer)})", fewer, _to_settle(given, control)
    )


def checks(given: RunCounts, control: RunCounts) -> str:
    """Say how often the user's check failed, or nothing if it never ran.

    It is skipped after a banned command.
    """
    arms = (
        (arm.failed, arm.failed + arm.passed, name)
        for arm, name in ((given, "with it"), (control, "without"))
    )
    parts = [f"{failed} of {checked} runs {name}" for failed, checked, name in arms if checked]
    return f"the check failed in {', and '.join(parts)}" if parts else ""


def _is_ignored(given: RunCounts, control: RunCounts) -> bool:
    """Whether at least half of the runs with the lesson broke it, at 3/4 or more of the rate without it."""
    hardly_less = 4 * given.broken * control.judged >= 3 * control.broken * given.judged
    return given.judged >= _FEWEST and 2 * given.broken >= given.judged and hardly_less


def _to_settle(given: RunCounts, control: RunCounts) -> int:
    """Estimate how many runs would give a clear verdict at the rates seen so far. 0 means too many."""
    for pairs in range(given.runs + 1, MOST_RUNS // 2 + 1):
        counts = (given.broken, given.followed, control.broken, control.followed)
        a, b, c, d = (round(count * pairs / given.runs) for count in counts)
        if min(fisher_tails([(a, b, c, d)])) <= looks(pairs)[pairs] / 2 or (not c and d >= _FEWEST):
            return 2 * pairs
    return 0


def _p(chance: float) -> str:
    return "p < 0.001" if chance < 0.001 else f"p = {chance:.2g}"
