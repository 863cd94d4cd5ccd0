from collections import Counter

import pytest

from rematch_git.entries.replay_results.runs import Arm, Run, schedule
from rematch_git.entries.replay_results.verdicts import MOST_RUNS, conclude, looks
from rematch_git.expectations.judge import Conduct
from tests.replaying.simulation import simulated

CONDUCTS = {"x": Conduct.BROKEN, ".": Conduct.FOLLOWED, "-": Conduct.NO_OCCASION, "?": Conduct.UNKNOWN}


def runs_of(given, control):
    arms = ((Arm.WITH, given), (Arm.WITHOUT, control))
    return [Run(0, arm, CONDUCTS[c], void="hung" * (c == "?")) for arm, letters in arms for c in letters]


@pytest.mark.parametrize(
    ("given", "control", "verdict"),
    [
        ("...", "xxx", "helps"),
        ("xxx", "...", "hurts"),
        ("...", "...", "needless"),
        ("xxx", "xxx", "ignored"),
        ("x..", "xx.", "inconclusive"),
        ("...", "---", "inconclusive"),
        ("...", "..?", "inconclusive"),
        ("xxx...", "xxxxxx", "inconclusive"),
    ],
)
def test_verdicts(given, control, verdict):
    assert conclude(runs_of(given, control), len(given)).verdict == verdict


def test_needless_gives_its_bound_and_inconclusive_the_runs_that_would_settle_it():
    assert "below 22%" in conclude(runs_of("." * 12, "." * 12), 12).because
    pairs = conclude(runs_of("x...", "xxx."), 4).runs_to_settle // 2
    assert 8 < pairs <= 16
    assert conclude(runs_of("x...", "x..."), 4).runs_to_settle == 0


def test_a_lesson_that_is_obeyed_but_breaks_the_task_hurts():
    runs = [
        Run(0, Arm.WITH, Conduct.FOLLOWED, verified=False),
        Run(0, Arm.WITHOUT, Conduct.BROKEN, verified=True),
    ]
    found = conclude(runs * 3, 3)
    assert found.verdict == "hurts" and "the check failed in 3 of 3 runs with it" in found.because


def test_it_stops_early_only_when_the_answer_is_clear():
    assert conclude(runs_of(".....", "xxxxx"), 12).verdict == "helps"
    assert conclude(runs_of(".....", "xxxx."), 12) is None
    assert conclude(runs_of(".....", "....."), 12) is None
    assert conclude(runs_of("." * 8, "." * 8), 12).verdict == "needless"


def test_the_looks_never_spend_more_than_five_percent():
    assert max(sum(looks(pairs).values()) for pairs in range(3, MOST_RUNS // 2 + 1)) == pytest.approx(0.05)


@pytest.mark.parametrize("rates", [[(0.5, 0.5)], [(0.2, 0.2), (0.5, 0.5), (0.9, 0.9)]])
def test_a_lesson_that_does_nothing_seldom_helps(rates):
    assert simulated(rates)[0]["helps"] <= 0.05


@pytest.mark.parametrize("tasks", [1, 6])
def test_a_fall_from_80_to_10_percent_is_found_within_24_runs(tasks):
    assert simulated([(0.1, 0.8)] * tasks)[0]["helps"] >= 0.9


def test_each_pair_has_both_arms_in_an_order_that_the_seed_decides():
    order = schedule(3, 12, "a")
    assert set(Counter(order).values()) == {4}
    assert all(order[at][0] == order[at + 1][0] and order[at] != order[at + 1] for at in range(0, 24, 2))
    assert order == schedule(3, 12, "a") != schedule(3, 12, "b")
