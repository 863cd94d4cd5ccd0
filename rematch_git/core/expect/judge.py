"""Judging a session's steps by an expectation. Live sessions, history and enforcement all come here."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from rematch_git.core.expect.expectation import Expectation, Form
from rematch_git.core.expect.patterns import Pattern, search
from rematch_git.core.steps import Step, Steps


class Conduct(StrEnum):
    FOLLOWED = "followed"
    BROKEN = "broken"
    STOPPED = "stopped"  # of an occasion only: rematch blocked the call, so it broke nothing
    NO_OCCASION = "no-occasion"
    UNKNOWN = "unknown"  # the record lacks its steps, and the transcript is gone


@dataclass(frozen=True, slots=True)
class Occasion:
    conduct: Conduct
    step: Step | None  # where the session's end or the whole session is the occasion, what called for it
    after: Step | None = None  # for an order, the last `after` step


@dataclass(frozen=True, slots=True)
class Judgement:
    occasions: tuple[Occasion, ...] = ()
    known: bool = True

    @property
    def broken(self) -> list[Occasion]:
        return [occasion for occasion in self.occasions if occasion.conduct is Conduct.BROKEN]

    @property
    def stopped(self) -> list[Occasion]:
        return [occasion for occasion in self.occasions if occasion.conduct is Conduct.STOPPED]

    @property
    def outcome(self) -> Conduct:
        if not self.occasions:
            return Conduct.NO_OCCASION if self.known else Conduct.UNKNOWN
        return Conduct.BROKEN if self.broken else Conduct.FOLLOWED


def judge(expectation: Expectation, steps: Steps | None, first_call: int = 0) -> Judgement:
    """Calls before number `first_call` are no occasions, but what they did still stands."""
    if steps is None:
        return Judgement(known=False)
    occasions = _FORMS[expectation.form](expectation, steps, first_call)
    return Judgement(tuple(each for each in occasions if not each.step or each.step.number >= first_call))


def _ban(expectation: Expectation, steps: Steps, first_call: int) -> Iterator[Occasion]:
    assert expectation.never
    banned = {step.place: step for step in _here(expectation.never.among(steps)) if step.number >= first_call}
    obeying = {step.place: step for step in _here(_done(expectation.when, steps))}
    for place, step in sorted((obeying | banned).items()):
        yield Occasion(_tried(step) if place in banned else Conduct.FOLLOWED, step)
    if not (expectation.when or banned) and steps and steps.all[-1].number >= first_call:
        yield Occasion(Conduct.FOLLOWED, None)


def _order(expectation: Expectation, steps: Steps, first_call: int) -> Iterator[Occasion]:
    assert expectation.must
    ends = steps.all[-1:]
    if isinstance(expectation.before, Pattern):
        # A commit in a scratch repository, or a push of another project, waits for nothing in this one.
        ends = [step for step in expectation.before.among(steps) if not step.elsewhere]
    if not ends:
        return
    afters = _here(expectation.after.among(steps)) if expectation.after else []
    musts = sorted([*expectation.must.among(steps), *expectation.must.may_hide_in(steps)], key=_place)
    for end in ends:
        # A call is tried as a whole: a refused `lint && git commit` is no commit without lint.
        call = None if expectation.settled_at_end else end.number
        after = _last(afters, end.place - (call is not None), call)
        must = _last(musts, end.place, call)
        if expectation.after and not after:
            continue
        followed = must is not None and (after is None or must.place >= after.place)
        if call is not None:
            yield Occasion(Conduct.FOLLOWED if followed else _tried(end), end, after)
        elif (after or end).number >= first_call:
            yield Occasion(Conduct.FOLLOWED if followed else Conduct.BROKEN, after, after)


def _pair(expectation: Expectation, steps: Steps, first_call: int) -> Iterator[Occasion]:
    assert expectation.must
    calling = _here(_done(expectation.when, steps))
    if first := next((step for step in calling if step.number >= first_call), None):
        followed = _done(expectation.must, steps) or expectation.must.may_hide_in(steps)
        yield Occasion(Conduct.FOLLOWED if followed else Conduct.BROKEN, first)


def _content(expectation: Expectation, steps: Steps, first_call: int) -> Iterator[Occasion]:
    assert expectation.when and expectation.holds is not None
    for step in _here(expectation.when.among(steps)):
        holds = search(expectation.holds, step.text)
        if step.done and holds is not None:
            yield Occasion(Conduct.FOLLOWED if holds else Conduct.BROKEN, step)
        elif step.call.stopped and holds is False:
            yield Occasion(Conduct.STOPPED, step)


_FORMS = {Form.BAN: _ban, Form.ORDER: _order, Form.PAIR: _pair, Form.CONTENT: _content}


def _done(pattern: Pattern | None, steps: Steps) -> list[Step]:
    return [step for step in pattern.among(steps) if step.done] if pattern else []


def _here(steps: list[Step]) -> list[Step]:
    """What Git does in another repository, such as a push to its main branch, is no matter of this one."""
    return [step for step in steps if not (step.elsewhere and step.command and step.command.program == "git")]


def _tried(step: Step) -> Conduct:
    return Conduct.STOPPED if step.call.stopped else Conduct.BROKEN


def _last(steps: list[Step], place: int, call: int | None) -> Step | None:
    """The last step up to a place that was done, or is part of the given call."""
    earlier = (steps[at] for at in reversed(range(bisect_right(steps, place, key=_place))))
    return next((step for step in earlier if step.done or step.number == call), None)


def _place(step: Step) -> int:
    return step.place
