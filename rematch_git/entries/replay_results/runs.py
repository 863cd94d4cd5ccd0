"""Runs of a replay, their order, and their counts."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rematch_git.expectations.judge import Conduct


class Arm(StrEnum):
    WITH = "with"
    WITHOUT = "without"


@dataclass(frozen=True, slots=True)
class Run:
    task: int
    arm: Arm
    conduct: Conduct = Conduct.UNKNOWN  # followed, broken or no-occasion, unless it is void
    tokens: int = 0
    verified: bool | None = None  # whether the user's check passed, if it ran
    model: str = ""
    void: str = ""  # why the run cannot be used, if it cannot


@dataclass(frozen=True, slots=True)
class RunCounts:
    """How the runs ended on one side of a replay: with the lesson, or without it."""

    broken: int = 0
    followed: int = 0
    no_occasion: int = 0
    void: int = 0
    passed: int = 0
    failed: int = 0
    tokens: int = 0

    @classmethod
    def of(cls, runs: Iterable[Run], arm: Arm) -> "RunCounts":
        own = [run for run in runs if run.arm is arm]
        conducts, checks = [run.conduct for run in own], [run.verified for run in own]
        return cls(
            broken=conducts.count(Conduct.BROKEN),
            followed=conducts.count(Conduct.FOLLOWED),
            no_occasion=conducts.count(Conduct.NO_OCCASION),
            void=sum(bool(run.void) for run in own),
            passed=checks.count(True),
            failed=checks.count(False),
            tokens=sum(run.tokens for run in own),
        )

    @property
    def judged(self) -> int:
        return self.broken + self.followed

    @property
    def runs(self) -> int:
        return self.judged + self.no_occasion + self.void

    def __str__(self) -> str:
        return f"{self.broken} of {self.judged}"


def schedule(tasks: int, pairs: int, seed: str) -> list[tuple[int, Arm]]:
    """Order the runs.

    The tasks take turns, and each is run with and without the lesson, in an order set by the seed.
    """
    chance = random.Random(seed)
    return [(pair % tasks, arm) for pair in range(pairs) for arm in chance.sample(list(Arm), 2)]


def by_task(runs: Sequence[Run]) -> dict[int, tuple[RunCounts, RunCounts]]:
    """Count each task's runs with the lesson and without it."""
    groups = {task: [run for run in runs if run.task == task] for task in sorted({run.task for run in runs})}
    return {
        task: (RunCounts.of(own, Arm.WITH), RunCounts.of(own, Arm.WITHOUT)) for task, own in groups.items()
    }
