"""Measuring one expectation over many sessions.

`measure` judges each session once. A caller then narrows the result with `where` or `split`, and reads the
counts from it:

    before, since = measure(expectation, digests).split(day_the_rule_was_written)
    has_fallen(before.breaks, since.breaks)
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from rematch_git.base.statistics import Rate, chance_of_fall
from rematch_git.expectations.forms import Ban, Expectation
from rematch_git.expectations.judge import Judgement, Occasion, judge
from rematch_git.expectations.patterns import Pattern
from rematch_git.sessions.digest import Digest

_FEWEST_SINCE = 3  # sessions with an occasion, below which no fall is reported
_CHANCE = 0.05

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Breaks:
    """How many sessions had an occasion, and how many of those broke the expectation."""

    sessions: int = 0
    broken: int = 0

    def __add__(self, other: "Breaks") -> "Breaks":
        return Breaks(self.sessions + other.sessions, self.broken + other.broken)

    def __str__(self) -> str:
        return f"{self.broken:,} of {self.sessions:,}"


@dataclass(frozen=True, slots=True)
class ModelBreaks:
    """One model's sessions before a moment, and since."""

    model: str
    before: Breaks
    since: Breaks


@dataclass(frozen=True, slots=True)
class OwnPart:
    """The part of a rule's figures that comes from sessions which this clone has."""

    before: Breaks = Breaks()
    since: Breaks = Breaks()

    @property
    def sessions(self) -> int:
        return self.before.sessions + self.since.sessions

    def of(self, total: int) -> str:
        if total == 1:
            return "This clone has that session." if self.sessions else "That session is from another clone."
        return f"This clone has {self.sessions:,} of these {total:,} sessions."


@dataclass(frozen=True, slots=True)
class JudgedSession:
    digest: Digest
    judgement: Judgement


@dataclass(frozen=True, slots=True)
class Measurement:
    """Sessions as one expectation judges them, in the order in which they were given."""

    expectation: Expectation
    sessions: tuple[JudgedSession, ...]

    def __iter__(self) -> Iterator[JudgedSession]:
        return iter(self.sessions)

    def __len__(self) -> int:
        return len(self.sessions)

    # Narrowing

    def where(self, wanted: Callable[[Digest], object]) -> "Measurement":
        return self._of(each for each in self if wanted(each.digest))

    def known(self) -> "Measurement":
        """Only the sessions whose steps were recorded."""
        return self._of(each for each in self if each.judgement.known)

    def with_occasion(self) -> "Measurement":
        return self._of(each for each in self if each.judgement.occasions)

    def split(self, moment: datetime) -> tuple["Measurement", "Measurement"]:
        """The sessions that started before the moment, and the others. Hosts read rules at the start."""
        before = self.where(lambda digest: digest.start < moment)
        return before, self.where(lambda digest: digest.start >= moment)

    def grouped(self, key: Callable[[Digest], Key]) -> dict[Key, "Measurement"]:
        """Groups the sessions that had an occasion. The keys are in the order of their first session."""
        groups: dict[Key, list[JudgedSession]] = defaultdict(list)
        for each in self.with_occasion():
            groups[key(each.digest)].append(each)
        return {name: self._of(group) for name, group in groups.items()}

    # Counting

    @property
    def breaks(self) -> Breaks:
        return Breaks(len(self.with_occasion()), sum(bool(each.judgement.broken) for each in self))

    @property
    def occasions(self) -> list[Occasion]:
        return [occasion for each in self for occasion in each.judgement.occasions]

    @property
    def broken_occasions(self) -> list[Occasion]:
        return [occasion for each in self for occasion in each.judgement.broken]

    # Hints that the expectation itself is wrong

    def unseen_keys(self) -> tuple[str, ...]:
        """The keys whose pattern matched no step of any session, as after a spelling mistake."""
        return tuple(key for key, pattern in self.expectation.patterns.items() if not self._shows(pattern))

    def came_close(self) -> bool:
        """Whether a step would bring the expectation into play if it had no `adds` and no `unless`."""
        narrowed = (each for each in self.expectation.openers if each.adds or each.unless)
        return any(self._shows(Pattern(each.action, each.values)) for each in narrowed)

    def _shows(self, pattern: Pattern) -> bool:
        sessions = (each.digest.steps for each in self if each.digest.steps)
        return any(choice.among(steps) for steps in sessions for choice in pattern.choices)

    def _of(self, sessions: Iterable[JudgedSession]) -> "Measurement":
        return Measurement(self.expectation, tuple(sessions))


def measure(expectation: Expectation, digests: Iterable[Digest]) -> Measurement:
    return Measurement(expectation, tuple(JudgedSession(d, judge_session(expectation, d)) for d in digests))


def judge_session(expectation: Expectation, digest: Digest) -> Judgement:
    """Judges a recorded session. Calls that a fork inherited were its parent's, and are not judged again."""
    return judge(expectation, digest.steps, digest.inherited_calls)


def sees_obeying(expectation: Expectation) -> bool:
    """Whether a kept occasion shows that the agent had the choice, and obeyed.

    A ban shows that only through its `when`. For a ban on text, `when` must name the approved text, since
    most edits of a file have nothing to do with the ban. Where the two name different files, the ban is
    about where a new file goes, and creating one in the right place is obeying.
    """
    if not isinstance(expectation, Ban):
        return True
    never, when = expectation.never, expectation.when
    if when is None:
        return False
    is_about_place = bool(when.new) and set(when.included).isdisjoint(never.included)
    return is_about_place or not (never.adds and when.action is never.action and not when.adds)


def has_fallen(before: Breaks, since: Breaks) -> bool:
    """Whether it is broken less often since than before, by more than chance would explain."""
    chance = chance_of_fall(Rate(before.broken, before.sessions), Rate(since.broken, since.sessions))
    return since.sessions >= _FEWEST_SINCE and chance < _CHANCE


def has_fallen_for_the_same_models(models: Iterable[ModelBreaks]) -> bool:
    """Counts only the models that ran on both sides, so that a change of model cannot explain the fall."""
    both = [each for each in models if each.before.sessions and each.since.sessions]
    before, since = sum((m.before for m in both), Breaks()), sum((m.since for m in both), Breaks())
    return has_fallen(before, since)
