"""What an order and a pair share: some steps make another step due."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs

from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.judge import Conduct, Occasion, in_this_repository
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import as_named, describe_step, doing
from rematch_git.sessions.results import Result, leads_to
from rematch_git.sessions.steps import Action, Step, Steps

_TESTS = re.compile(r"(?i)(?:\b|_|py|vi|unit|nex|c)tests?(?:\b|_)|\b(?:r?spec|jest|mocha|phpunit|cypress)\b")


@dataclass(frozen=True, slots=True)
class Attempt:
    """A step that may meet a `must`."""

    step: Step
    certain: bool = True  # False if the record does not show that the step is what `must` means
    by_hook: bool = False  # the step is a commit or a push, whose Git hook ran the command
    has_to_pass: bool = False

    def result(self, deadline: Step | None) -> Result:
        """A check that stops its deadline by failing, as in `make test && git commit`, counts as passed."""
        step, commands = self.step, self.step.call.commands or ()
        if deadline and deadline.number == step.number and leads_to(commands, step.index, deadline.index):
            return Result.PASSED
        # A commit can fail for another reason than this check.
        return Result.UNKNOWN if self.by_hook and step.result is Result.FAILED else step.result


class Requirement(Expectation):
    """Its verdict depends on earlier calls, so enforcement keeps a note of them."""

    must: Pattern

    @property
    @abstractmethod
    def due_after(self) -> Pattern | None:
        """The steps that make `must` due. None if it is due in every session."""

    @property
    def subject(self) -> Pattern:
        return self.must

    @property
    def openers(self) -> list[Pattern]:
        return [self.due_after] if self.due_after else []

    def causes(self, steps: Steps) -> list[Step]:
        """The steps that call for `must`, done or not. A change to comments alone calls for no test."""
        if not self.due_after:
            return []
        found = in_this_repository(self.due_after.among(steps))
        if generated := self.due_after.generated_among(steps):
            found = sorted([*generated, *found], key=lambda step: step.place)
        if not _TESTS.search(self.must.values[0]):
            return found
        return [step for step in found if not (step.edit and step.edit.comments_only)]

    def attempts(self, steps: Steps) -> list[Attempt]:
        """The steps that may meet `must`, done or not, in order."""
        found = (
            replace(attempt, has_to_pass=True) if must.passes else attempt
            for must in self.must.choices
            for attempt in self._attempts_at(must, steps)
        )
        return sorted(found, key=lambda attempt: attempt.step.place)

    @staticmethod
    def _attempts_at(must: Pattern, steps: Steps) -> list[Attempt]:
        found = [Attempt(step, certain=not step.elsewhere) for step in must.among(steps)]
        found += map(Attempt, must.generated_among(steps))
        found += [Attempt(step, certain=False) for step in must.unparsed_among(steps)]
        found += [Attempt(step, certain=False) for step in must.unplaced_among(steps)]
        # A hook checks the files of the commit, whichever folder they are in.
        anywhere = replace(must, within=(), outside=())
        for step in steps.with_hooks if must.action is Action.RUN else ():
            for run in step.call.hooks:
                inner = (
                    structs.replace(step, command=each, text=each.text, message=None) for each in run.commands
                )
                if run.index == step.index and any(map(anywhere.matches, inner)):
                    found.append(Attempt(step, run.certain, by_hook=True))
        return found

    def _met_by(
        self, attempts: Iterable[Attempt], deadline: Step | None = None
    ) -> tuple[Conduct, Step | None]:
        """Whether these attempts, the latest first, meet `must`, and the one that passed or failed."""
        conduct = Conduct.BROKEN
        for attempt in attempts:
            result = attempt.result(deadline) if attempt.has_to_pass else Result.PASSED
            if attempt.certain and result is Result.PASSED:
                return Conduct.FOLLOWED, attempt.step
            if attempt.certain and result is Result.FAILED:
                return conduct, attempt.step
            conduct = Conduct.UNKNOWN
        return conduct, None

    def _how_it_went(self, occasion: Occasion) -> str:
        if step := occasion.attempt:
            if occasion.conduct is not Conduct.FOLLOWED:
                return f", although {describe_step(step, None)} had failed"
            is_hook = step.call.hooks and not any(must.matches(step) for must in self.must.choices)
            return ", met by a Git hook" if is_hook else f", met by {describe_step(step, None)}"
        return f", without {doing(as_named(self.must), ing=True)}"
