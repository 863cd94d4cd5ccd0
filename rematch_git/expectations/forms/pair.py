"""A pair: "when editing `src/**`, also edit `tests/**`", in any order."""

from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.expectations.forms.requirement import Requirement
from rematch_git.expectations.judge import Conduct, Occasion, in_this_repository
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import as_named, describe_step, doing
from rematch_git.sessions.steps import Steps


@dataclass(frozen=True, kw_only=True)
class Pair(Requirement):
    form = "pair"
    noun = "a pair"

    when: Pattern
    must: Pattern
    enforce: str | None = None

    @property
    def due_after(self) -> Pattern:
        return self.when

    @property
    def broken_by(self) -> None:
        return None

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """A session has one, at its first `when` step."""
        calling = in_this_repository(self.when.done_among(steps))
        if first := next((step for step in calling if step.number >= first_call), None):
            followed = self.must.done_among(steps) or self.must.unparsed_among(steps)
            yield Occasion(Conduct.FOLLOWED if followed else Conduct.BROKEN, first)

    def describe(self) -> str:
        return f"when {doing(self.when, ing=True)}, also {doing(self.must)}"

    def describe_occasion(self, occasion: Occasion) -> str:
        assert occasion.step
        return describe_step(occasion.step, self.when) + self._what_is_missing(occasion)

    def remedy(self) -> str:
        missing, reason = doing(as_named(self.must)), doing(self.when, ing=True)
        return f"Please {missing} before you finish: that goes with {reason}."
