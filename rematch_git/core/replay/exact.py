"""Fisher's exact test, stratified by task."""

from collections import Counter
from collections.abc import Iterable
from math import comb

Table = tuple[int, int, int, int]  # bad and good runs with the lesson, then bad and good runs without


def tails(tables: Iterable[Table]) -> tuple[float, float]:
    """If the lesson did nothing: the chances of so few bad runs with it, and of so many."""
    ways, seen = Counter({0: 1}), 0
    for bad, good, bad_without, good_without in tables:
        size, all_bad, all_good = bad + good, bad + bad_without, good + good_without
        here = [comb(all_bad, count) * comb(all_good, size - count) for count in range(size + 1)]
        earlier, ways = ways, Counter()
        for total, so_far in earlier.items():
            for count, more in enumerate(here):
                ways[total + count] += so_far * more
        seen += bad
    fewer = sum(count for total, count in ways.items() if total <= seen)
    return fewer / ways.total(), (ways.total() - fewer + ways[seen]) / ways.total()


def rate_bound(runs: int) -> float:
    """The highest rate that no event in so many runs leaves plausible, at 95%."""
    return float(1 - 0.05 ** (1 / runs))
