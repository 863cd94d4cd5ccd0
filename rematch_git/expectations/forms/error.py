"""An error check: "when running `git add`, the error /pathspec/ does not come back"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.forms.reading import Faulty, read_regex
from rematch_git.expectations.judge import Conduct, Occasion, in_this_repository
from rematch_git.expectations.patterns import Pattern, search
from rematch_git.expectations.phrases import describe_step, doing
from rematch_git.sessions.results import ERROR_LINES
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import RAN, Steps


@dataclass(frozen=True, kw_only=True)
class ErrorCheck(Expectation):
    form = "error"
    noun = "an error check"

    when: Pattern
    without_error: str  # a regular expression
    enforce: str | None = None

    def __post_init__(self) -> None:
        if self.enforce:
            raise Faulty(("enforce",), "needs another form, since an error shows only after the call has run")

    @classmethod
    def read_part(cls, key: str, value: Any) -> object:
        return read_regex((key,), value) if key == "without_error" else super().read_part(key, value)

    @property
    def format(self) -> int:
        return 3

    @property
    def can_be_enforced(self) -> bool:
        return False

    @property
    def subject(self) -> Pattern:
        return self.when

    @property
    def broken_by(self) -> None:
        return None

    def demand(self, *, with_deadline: bool = True) -> tuple[object, ...]:
        return *super().demand(), self.without_error

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """Each call that ran a `when` step is one. The output decides, because a pipe can hide a failure."""
        by_call = {step.number: step for step in in_this_repository(self.when.among(steps))}
        for step in by_call.values():
            call = step.call
            if call.ending not in RAN:
                continue
            came_back = bool(call.error) and search(self.without_error, call.error)
            # Only the first lines of an error are recorded, and older releases recorded none.
            is_whole = call.ending is not Ending.ERROR or 0 < len(call.error.splitlines()) < ERROR_LINES
            if came_back is None or not (came_back or is_whole):
                yield Occasion(Conduct.UNKNOWN, step)
            else:
                yield Occasion(Conduct.BROKEN if came_back else Conduct.FOLLOWED, step)

    def describe(self) -> str:
        return f"when {doing(self.when, ing=True)}, the error /{self.without_error}/ does not come back"

    def describe_occasion(self, occasion: Occasion) -> str:
        assert occasion.step
        failure = f", which failed with /{self.without_error}/" if occasion.conduct is Conduct.BROKEN else ""
        return describe_step(occasion.step, self.when) + failure

    def remedy(self) -> str:
        return f"Avoid the error /{self.without_error}/."
