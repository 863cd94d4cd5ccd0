"""Judging one session by an expectation. Counting, the audit, replay and enforcement all call `judge`."""

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Protocol

from rematch_git.sessions.steps import Step, Steps


class Conduct(StrEnum):
    """How the agent behaved on one occasion, or in a whole session."""

    FOLLOWED = "followed"
    BROKEN = "broken"
    STOPPED = "stopped"  # for an occasion only: rematch blocked the call, so it broke nothing
    NO_OCCASION = "no-occasion"
    UNKNOWN = "unknown"  # the record does not show what happened, so it is in no count


@dataclass(frozen=True, slots=True)
class Occasion:
    """One chance to follow or break an expectation."""

    conduct: Conduct
    # If the occasion is the session or its end, this is the step that made something due, or None.
    step: Step | None
    after: Step | None = None  # for an order, the last `after` step
    attempt: Step | None = None  # the step that met `must`, or the run of it that had to pass and failed


@dataclass(frozen=True, slots=True)
class Judgement:
    """The occasions that one session had."""

    occasions: tuple[Occasion, ...] = ()
    known: bool = True  # False if the session's steps were not recorded
    unseen: int = 0  # further occasions, on which the record does not show how the agent behaved

    @property
    def broken(self) -> list[Occasion]:
        return [occasion for occasion in self.occasions if occasion.conduct is Conduct.BROKEN]

    @property
    def stopped(self) -> list[Occasion]:
        return [occasion for occasion in self.occasions if occasion.conduct is Conduct.STOPPED]

    @property
    def outcome(self) -> Conduct:
        if not self.occasions:
            return Conduct.NO_OCCASION if self.known and not self.unseen else Conduct.UNKNOWN
        return Conduct.BROKEN if self.broken else Conduct.FOLLOWED

    def once_told(self, calls: int, threads: Container[int] | None, *, due_by_end: bool) -> "Judgement":
        """Keeps the occasions of the agents that had the rule: those in `threads`, after that many `calls`.

        None stands for all agents. A main agent that is told late can still do what is due by the end.
        """

        def knew(step: Step | None) -> bool:
            if not step or due_by_end:
                return threads is None or 0 in threads
            return step.number >= calls and (threads is None or step.thread in threads)

        return replace(self, occasions=tuple(each for each in self.occasions if knew(each.step)))


class _Expectation(Protocol):
    """The forms of expectation import this module, so it cannot import them."""

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]: ...


def judge(expectation: _Expectation, steps: Steps | None, first_call: int = 0) -> Judgement:
    """Calls before number `first_call` are not judged, but they still count as having happened."""
    if steps is None:
        return Judgement(known=False)
    found = expectation.occasions(steps, first_call)
    occasions = [each for each in found if not each.step or each.step.number >= first_call]
    seen = tuple([each for each in occasions if each.conduct is not Conduct.UNKNOWN])
    return Judgement(seen, unseen=len(occasions) - len(seen))


def together(judgements: Iterable[Judgement]) -> Judgement:
    """Merges what several expectations found in one session, in the order of its steps."""
    occasions = [occasion for each in judgements for occasion in each.occasions]
    return Judgement(tuple(sorted(occasions, key=lambda each: each.step.place if each.step else math.inf)))


def in_this_repository(steps: Iterable[Step]) -> list[Step]:
    """Leaves out Git commands that work in another repository, such as a push to its main branch."""
    return [step for step in steps if not (step.elsewhere and step.command and step.command.program == "git")]


def broken_unless_stopped(step: Step) -> Conduct:
    """A forbidden step counts once the agent has tried it, unless rematch itself blocked the call."""
    return Conduct.STOPPED if step.call.stopped else Conduct.BROKEN
