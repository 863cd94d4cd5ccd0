import random
import statistics

import pytest

from rematch_git.base.statistics import Rate, chance_of_fall, change, fisher_tails, gap_to_share


@pytest.mark.parametrize(
    ("after", "before", "low", "high"),
    [
        ((56, 70), (48, 80), 0.0524, 0.3339),
        ((9, 10), (3, 10), 0.1705, 0.8090),
        ((5, 56), (0, 29), -0.0381, 0.1926),
        ((0, 10), (0, 20), -0.1611, 0.2775),
        ((10, 10), (0, 20), 0.6791, 1.0),
    ],
)
def test_the_interval_is_newcombes(after, before, low, high):
    """The expected bounds are those of statsmodels' confint_proportions_2indep(method="newcomb")."""
    found = change(Rate(*before), Rate(*after))
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


def test_one_table_gives_fishers_test():
    assert fisher_tails([(0, 5, 5, 0)]) == (1 / 252, 1)
    assert fisher_tails([(1, 3, 3, 1)]) == (17 / 70, 69 / 70)  # the lady tasting tea
    assert chance_of_fall(Rate(3, 4), Rate(1, 4)) == 17 / 70
    assert chance_of_fall(Rate(), Rate()) == 1


def test_a_difference_between_tables_is_not_credited_to_the_rule():
    assert fisher_tails([(0, 9, 0, 1), (1, 0, 9, 0)]) == (1, 1)
    assert fisher_tails([(1, 9, 9, 1)])[0] < 0.001


def test_the_gap_to_a_share_of_the_rate_has_the_error_that_chance_gives():
    dice = random.Random(1)
    counts = [[sum(dice.random() < rate for _ in range(30)) for rate in (0.3, 0.6)] for _ in range(1000)]
    gaps = [gap_to_share([(bad, 30 - bad, without, 30 - without)], 0.5) for bad, without in counts]
    scores = [gap.difference / gap.error for gap in gaps]
    assert (statistics.fmean(scores), statistics.stdev(scores)) == pytest.approx((0, 1), abs=0.1)
