"""Whole replays with made-up runs, for the tests and the benchmark."""

import random
from collections import Counter

from rematch_git.entries.replay_results.runs import Arm, Run, schedule
from rematch_git.entries.replay_results.verdicts import conclude, looks
from rematch_git.expectations.judge import Conduct


def replayed(rates, most_runs, chance):
    """`rates` has each task's chance of a broken run, with the lesson and without. Gives verdict and runs."""
    pairs = most_runs // 2
    runs = [
        Run(
            task,
            arm,
            Conduct.BROKEN if chance.random() < rates[task][arm is Arm.WITHOUT] else Conduct.FOLLOWED,
        )
        for task, arm in schedule(len(rates), pairs, "seed")
    ]
    return next((found.verdict, 2 * n) for n in looks(pairs) if (found := conclude(runs[: 2 * n], pairs)))


def simulated(rates, most_runs=24, times=300):
    """The share of each verdict, and the mean number of runs."""
    chance = random.Random(1)
    replays = [replayed(rates, most_runs, chance) for _ in range(times)]
    shares = Counter({verdict: n / times for verdict, n in Counter(v for v, _ in replays).items()})
    return shares, sum(runs for _, runs in replays) / times
