"""An order: "after editing `*.go`, run `make lint` before running `git commit`"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Final, Literal

from rematch_git.expectations.forms.base import gist
from rematch_git.expectations.forms.requirement import Attempt, Requirement
from rematch_git.expectations.judge import Conduct, Occasion, broken_unless_stopped
from rematch_git.expectations.parallel_work import bears_on, in_same_worktree, is_unfinished_at
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import as_named, describe_step, doing
from rematch_git.sessions.steps import Step, Steps

END: Final = "end"

_place, _attempts_place = attrgetter("place"), attrgetter("step.place")


@dataclass(frozen=True, kw_only=True)
class Order(Requirement):
    form = "order"
    noun = "an order"

    after: Pattern | None = None
    must: Pattern
    before: Pattern | Literal["end"]
    enforce: str | None = None

    @classmethod
    def read_part(cls, key: str, value: Any) -> object:
        return END if (key, value) == ("before", END) else super().read_part(key, value)

    @property
    def due_after(self) -> Pattern | None:
        return self.after

    @property
    def broken_by(self) -> Pattern | None:
        return self.before if isinstance(self.before, Pattern) else None

    @property
    def named(self) -> list[Pattern]:
        return [self.must, self.broken_by] if self.broken_by else [self.must]

    @property
    def followed_only_at_end(self) -> bool:
        return self.settled_at_end

    def demand(self, *, with_deadline: bool = True) -> tuple[object, ...]:
        return *super().demand(), (gist(self.after), gist(self.broken_by)) if with_deadline else None

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """Each `before` step is one, or the end of each worktree's work, if an `after` step came earlier."""
        if not self.broken_by:
            yield from self._at_end(steps, first_call)
            return
        # A commit in a scratch repository, or a push of another project, waits for nothing in this one.
        if not (deadlines := [step for step in self.broken_by.among(steps) if not step.elsewhere]):
            return
        afters, attempts = self.causes(steps), self.attempts(steps)
        for deadline in deadlines:
            earlier = (afters[at] for at in reversed(range(bisect_left(afters, deadline.place, key=_place))))
            own = (each for each in earlier if _leads_up_to(each, deadline, steps))
            after = next((each for each in own if not is_unfinished_at(each, deadline, steps)), None)
            if self.after and not after:
                continue
            since = _between(attempts, after, deadline.place)
            conduct, attempt = self._met_by(
                (a for a in since if _leads_up_to(a.step, deadline, steps)), deadline
            )
            conduct = broken_unless_stopped(deadline) if conduct is Conduct.BROKEN else conduct
            yield Occasion(conduct, deadline, after, attempt)

    def _at_end(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """By then the subagents of one worktree have finished, and a check of any of them covers it all."""
        lasts: list[Step | None] = [] if self.after or not steps else [None]
        for step in reversed(self.causes(steps)):
            if step.done and not any(last and in_same_worktree(step, last) for last in lasts):
                lasts.insert(0, step)
        attempts = self.attempts(steps) if lasts else []
        for after in lasts:
            if (after or steps.all[-1]).number >= first_call:
                since = (each for each in _between(attempts, after, len(steps)) if each.step.done)
                conduct, attempt = self._met_by(
                    a for a in since if not after or in_same_worktree(a.step, after)
                )
                yield Occasion(conduct, after, after, attempt)

    def describe(self) -> str:
        deadline = doing(self.broken_by, ing=True) if self.broken_by else "finishing"
        words = f"{doing(self.must)} before {deadline}"
        return f"after {doing(self.after, ing=True)}, {words}" if self.after else words

    def describe_occasion(self, occasion: Occasion) -> str:
        if not occasion.step:
            return "the session ended"
        words = describe_step(occasion.step, self.after)
        if self.settled_at_end:
            words = f"the session ended after {words}"
        elif occasion.after:
            words += f" after {describe_step(occasion.after, self.after)}"
        return words + self._how_it_went(occasion)

    def remedy(self) -> str:
        deadline = "before you finish" if self.settled_at_end else "first"
        reason = f": that is due again after {doing(self.after, ing=True)}" if self.after else ""
        return f"Please {doing(as_named(self.must))} {deadline}{reason}."


def _leads_up_to(step: Step, deadline: Step, steps: Steps) -> bool:
    """A call is tried as a whole: a refused `lint && git commit` is no commit without lint."""
    return (step.done or step.number == deadline.number) and bears_on(step, deadline, steps)


def _between(attempts: list[Attempt], after: Step | None, place: int) -> Iterator[Attempt]:
    """The attempts from `after` up to `place`, the latest first."""
    start = bisect_left(attempts, after.place, key=_attempts_place) if after else 0
    return (attempts[at] for at in reversed(range(start, bisect_right(attempts, place, key=_attempts_place))))
