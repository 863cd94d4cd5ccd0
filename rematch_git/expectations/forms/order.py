"""An order: "after editing `*.go`, run `make lint` before running `git commit`"."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Final, Literal

from rematch_git.expectations.forms.requirement import Requirement
from rematch_git.expectations.judge import Conduct, Occasion, broken_unless_stopped, in_this_repository
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import as_named, describe_step, doing
from rematch_git.sessions.steps import Step, Steps

END: Final = "end"

_place = attrgetter("place")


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
        return *super().demand(), self.before if with_deadline else None

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """Each `before` step is one, or the session's end, if an `after` step came earlier."""
        deadlines = steps.all[-1:]
        if self.broken_by:
            # A commit in a scratch repository, or a push of another project, waits for nothing in this one.
            deadlines = [step for step in self.broken_by.among(steps) if not step.elsewhere]
        if not deadlines:
            return
        afters = in_this_repository(self.after.among(steps)) if self.after else []
        musts = sorted([*self.must.among(steps), *self.must.unparsed_among(steps)], key=_place)
        for deadline in deadlines:
            # A call is tried as a whole: a refused `lint && git commit` is no commit without lint.
            call = None if self.settled_at_end else deadline.number
            after = _last(afters, deadline.place - (call is not None), call)
            must = _last(musts, deadline.place, call)
            if self.after and not after:
                continue
            followed = must is not None and (after is None or must.place >= after.place)
            if call is not None:
                conduct = Conduct.FOLLOWED if followed else broken_unless_stopped(deadline)
                yield Occasion(conduct, deadline, after)
            elif (after or deadline).number >= first_call:
                yield Occasion(Conduct.FOLLOWED if followed else Conduct.BROKEN, after, after)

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
        return words + self._what_is_missing(occasion)

    def remedy(self) -> str:
        deadline = "before you finish" if self.settled_at_end else "first"
        reason = f": that is due again after {doing(self.after, ing=True)}" if self.after else ""
        return f"Please {doing(as_named(self.must))} {deadline}{reason}."


def _last(steps: list[Step], place: int, call: int | None) -> Step | None:
    """The last of the steps up to `place` that was done, or that belongs to the call with this number."""
    earlier = (steps[at] for at in reversed(range(bisect_right(steps, place, key=_place))))
    return next((step for step in earlier if step.done or step.number == call), None)
