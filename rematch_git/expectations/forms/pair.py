"""A pair: "when editing `src/**`, also edit `tests/**`", in any order."""

from collections.abc import Iterator
from dataclasses import dataclass

from rematch_git.expectations.forms.base import gist
from rematch_git.expectations.forms.requirement import Requirement
from rematch_git.expectations.judge import Occasion
from rematch_git.expectations.parallel_work import in_same_worktree
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import as_named, describe_step, doing
from rematch_git.sessions.steps import Step, Steps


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

    @property
    def followed_only_at_end(self) -> bool:
        return any(each.passes for each in self.must.choices)

    def demand(self, *, with_deadline: bool = True) -> tuple[object, ...]:
        return *super().demand(), gist(self.when)

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """A session has one in each worktree, at its first `when` step there."""
        firsts: list[Step] = []
        for step in self.causes(steps):
            if step.done and step.number >= first_call and not any(in_same_worktree(step, f) for f in firsts):
                firsts.append(step)
        attempts = [each for each in reversed(self.attempts(steps)) if each.step.done] if firsts else []
        for first in firsts:
            conduct, attempt = self._met_by(each for each in attempts if in_same_worktree(each.step, first))
            yield Occasion(conduct, first, attempt=attempt)

    def describe(self) -> str:
        return f"when {doing(self.when, ing=True)}, also {doing(self.must)}"

    def describe_occasion(self, occasion: Occasion) -> str:
        assert occasion.step
        return describe_step(occasion.step, self.when) + self._how_it_went(occasion)

    def remedy(self) -> str:
        missing, reason = doing(as_named(self.must)), doing(self.when, ing=True)
        return f"Please {missing} before you finish: that goes with {reason}."
