"""A content check: "when editing `*_test.go`, the added lines hold /t.Parallel/"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.forms.reading import Faulty, read_regex
from rematch_git.expectations.judge import Conduct, Occasion, in_this_repository
from rematch_git.expectations.patterns import Pattern, search_step
from rematch_git.expectations.phrases import describe_step, doing
from rematch_git.sessions.steps import Action, Steps


@dataclass(frozen=True, kw_only=True)
class Content(Expectation):
    form = "content"
    noun = "a content check"

    when: Pattern
    holds: str  # a regular expression
    enforce: str | None = None

    def __post_init__(self) -> None:
        if self.when.action not in (Action.RUN, Action.EDIT):
            raise Faulty(("holds",), "is searched in a command or in added lines; give `when` a run or edit")

    @classmethod
    def read_part(cls, key: str, value: Any) -> object:
        return read_regex((key,), value) if key == "holds" else super().read_part(key, value)

    @property
    def subject(self) -> Pattern:
        return self.when

    @property
    def broken_by(self) -> Pattern:
        return self.when

    def demand(self, *, with_deadline: bool = True) -> tuple[object, ...]:
        return *super().demand(), self.holds

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """Each `when` step is one, unless the search in it takes too long."""
        for step in in_this_repository(self.when.among(steps)):
            holds = search_step(self.holds, step)
            # The match may be in a part of the text that cannot be seen.
            if not holds and (step.partly_seen or self.when.only_in_script(step)):
                if step.done:
                    yield Occasion(Conduct.UNKNOWN, step)
                continue
            if step.done and holds is not None:
                yield Occasion(Conduct.FOLLOWED if holds else Conduct.BROKEN, step)
            elif step.call.stopped and holds is False:
                yield Occasion(Conduct.STOPPED, step)

    def describe(self) -> str:
        searched = "the command holds" if self.when.action is Action.RUN else "the added lines hold"
        return f"when {doing(self.when, ing=True)}, {searched} /{self.holds}/"

    def describe_occasion(self, occasion: Occasion) -> str:
        assert occasion.step
        missing = "" if occasion.conduct is Conduct.FOLLOWED else f", without /{self.holds}/"
        return describe_step(occasion.step, self.when) + missing

    def remedy(self) -> str:
        searched = "command" if self.when.action is Action.RUN else "added lines"
        return f"The {searched} must hold a match of /{self.holds}/."
