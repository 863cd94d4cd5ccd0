"""Expectations and their occasions in words, ready to print."""

from collections.abc import Iterable

from rematch_git.base.plain import plain_line
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import Occasion
from rematch_git.expectations.phrases import QUOTED


def in_words(expectation: Expectation) -> str:
    """Such as: after editing `*.go`, run `make lint` before running `git commit` (enforce: warn)."""
    return expectation.describe() + (f" (enforce: {expectation.enforce})" if expectation.enforce else "")


def quote(expectation: Expectation, occasion: Occasion) -> str:
    """What the agent did on an occasion, on one line that is safe to print."""
    return plain_line(expectation.describe_occasion(occasion), 4 * QUOTED)


def quotes(expectation: Expectation, occasions: Iterable[Occasion]) -> list[str]:
    """Quotes each occasion, with the number of the user's input that came before it."""
    return [
        quote(expectation, each)
        + (f" (input {each.step.call.input + 1})" if each.step and each.step.call.input >= 0 else "")
        for each in occasions
    ]
