"""Shares of sessions, and how far their difference can be trusted."""

from dataclasses import dataclass
from fractions import Fraction
from math import hypot, sqrt

_Z = 1.959964  # 95% of a normal distribution lies within this many deviations


@dataclass(frozen=True, slots=True)
class Rate:
    """`count` of `sessions`."""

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
