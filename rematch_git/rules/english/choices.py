"""Reads demands that no session can be judged by, but that another rule can contradict.

"Use tabs, not spaces" names no step, and "always run `make lint`" names no moment.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.expectations.forms import END, Ban, Expectation, Order
from rematch_git.expectations.patterns import Pattern
from rematch_git.rules.english.lexicon import phrases, shape
from rematch_git.rules.english.sentences import PlainText
from rematch_git.rules.spellings import known, single_command
from rematch_git.sessions.steps import Action


@dataclass(frozen=True, slots=True, order=True)
class EitherOr:
    """As in "use tabs, not spaces, for Go"."""

    wanted: str
    unwanted: str
    purpose: str  # the language or the work for which it holds; empty if it holds for all

    def reversed(self) -> "EitherOr":
        return EitherOr(self.unwanted, self.wanted, self.purpose)


def choices(prose: PlainText, language: str) -> Iterator[EitherOr]:
    """`language` is the one that the rule's heading names, if any."""
    for sentence in prose.sentences:
        found = shape("choice").search(sentence)
        if found and not phrases("choice-conditions").search(sentence[found.end() :]):
            yield EitherOr(prose.spelled(found[1]), prose.spelled(found[3]), language + found[2] + found[4])


def standing_orders(prose: PlainText) -> Iterator[Expectation]:
    """Read "install packages with X" as a ban on other managers, and "always run X" as a required step."""
    for sentence in prose.sentences:
        if found := shape("names-the-manager").search(sentence):
            yield from _other_managers_banned(prose.codes(found[0])[0])
        if (found := shape("always-run").search(sentence)) and (
            line := single_command(prose.codes(found[1])[0])
        ):
            yield Order(must=Pattern(Action.RUN, (line,)), before=END)


def _other_managers_banned(code: str) -> Iterator[Ban]:
    name, *rest = code.lower().split() or [""]
    for group in known()["managers"]:
        if name in group and rest in ([], ["install"], ["add"]):
            others = tuple(way["example"] for other, way in group.items() if other != name)
            yield Ban(never=Pattern(Action.RUN, others), when=Pattern(Action.RUN, (group[name]["example"],)))
