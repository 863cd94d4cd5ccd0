"""Rates of sessions, and whether two rates differ by more than chance would explain.

The formulas are all here. How much evidence is enough is for the caller to say.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import comb, hypot, sqrt

# Counts of comparable sessions or runs: bad with the rule, good with it, bad without it, good without it.
Table = tuple[int, int, int, int]

_Z = 1.959964  # 95% of a normal distribution lies within this many deviations


@dataclass(frozen=True, slots=True)
class Rate:
    """Something happened in `count` of `sessions`."""

    count: int = 0
    sessions: int = 0

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(self.count + other.count, self.sessions + other.sessions)

    @property
    def share(self) -> Fraction:
        return Fraction(self.count, self.sessions or 1)

    @property
    def bounds(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sound with few sessions and at 0% and 100%."""
        weight = self.sessions + _Z**2
        centre = (self.count + _Z**2 / 2) / weight
        reach = _Z * sqrt(self.count * (1 - self.share) + _Z**2 / 4) / weight
        return centre - reach, centre + reach


@dataclass(frozen=True, slots=True)
class RateChange:
    """A difference of two shares, with its 95% interval."""

    estimate: float
    low: float
    high: float


def change(before: Rate, after: Rate) -> RateChange:
    """`after` minus `before`, by Newcombe's hybrid score method."""
    (before_low, before_high), (after_low, after_high) = before.bounds, after.bounds
    estimate = float(after.share - before.share)
    return RateChange(
        estimate,
        estimate - hypot(after.share - after_low, before_high - before.share),
        estimate + hypot(after_high - after.share, before.share - before_low),
    )


def highest_unseen_rate(tries: int) -> float:
    """How high a rate can still be, at 95% confidence, when it never showed in so many tries."""
    return float(1 - 0.05 ** (1 / tries))


def fisher_tails(tables: Iterable[Table]) -> tuple[float, float]:
    """Run Fisher's exact test.

    Returns two chances, both supposing that the rule did nothing: that of seeing at most this many bad cases
    with the rule, and that of seeing at least this many.

    Each table is a stratum, such as one task, so a difference between tables is never credited to the rule.
    """
    ways, seen = Counter({0: 1}), 0
    for bad, good, bad_without, good_without in tables:
        size, all_bad, all_good = bad + good, bad + bad_without, good + good_without
        possible = range(min(size, all_bad) + 1)
        here = [comb(all_bad, count) * comb(all_good, size - count) for count in possible]
        earlier, ways = ways, Counter()
        for total, so_far in earlier.items():
            for count, more in enumerate(here):
                ways[total + count] += so_far * more
        seen += bad
    fewer = sum(count for total, count in ways.items() if total <= seen)
    return fewer / ways.total(), (ways.total() - fewer + ways[seen]) / ways.total()


def chance_of_fall(before: Rate, after: Rate) -> float:
    """The one-sided p of Fisher's exact test: how often chance alone would leave `after` this low."""
    table = (after.count, after.sessions - after.count, before.count, before.sessions - before.count)
    return fisher_tails([table])[0]


@dataclass(frozen=True, slots=True)
class Gap:
    """The rate with a rule less the rate without it, and the standard error that chance alone gives."""

    difference: float
    error: float
    without: float  # the rate without the rule, weighted as the difference is


def stratified_gap(tables: Iterable[Table]) -> Gap | None:
    """The Mantel-Haenszel risk difference, which compares cases only within their own table.

    It is None until some table has cases with and without the rule, and both bad and good ones.
    """
    excess = weight = variance = base = 0.0
    for bad, good, bad_without, good_without in tables:
        given, without = bad + good, bad_without + good_without
        if given and without:
            total, all_bad = given + without, bad + bad_without
            share = without * given / total
            excess += bad - given * all_bad / total
            weight += share
            base += share * bad_without / without
            variance += share * all_bad * (total - all_bad) / (total * (total - 1))
    return Gap(excess / weight, sqrt(variance) / weight, base / weight) if variance else None


def gap_to_share(tables: Iterable[Table], share: float) -> Gap | None:
    """The rate with a rule, less `share` of the rate without it. Tables are weighted as in `stratified_gap`.

    The error is what chance would give if the rule left exactly that share of the bad cases.
    """
    excess = weight = variance = base = 0.0
    for bad, good, bad_without, good_without in tables:
        given, without = bad + good, bad_without + good_without
        if given and without:
            size = without * given / (given + without)
            # The two rates that best fit these cases, if the one is that share of the other.
            rate = min(1, (bad + bad_without) / (share * given + without))
            left = share * rate
            excess += size * (bad / given - share * bad_without / without)
            weight += size
            base += size * bad_without / without
            variance += size**2 * (left * (1 - left) / given + share**2 * rate * (1 - rate) / without)
    return Gap(excess / weight, sqrt(variance) / weight, base / weight) if variance else None
