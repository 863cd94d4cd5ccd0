"""Numbers in sentences."""

from fractions import Fraction


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float | Fraction) -> str:
    """Write a share as a percentage, never rounding it to 0% or 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{float(share):.0%}"
