"""A ban: "never run `npm install`; instead, run `pnpm install`"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.judge import Conduct, Occasion, broken_unless_stopped, in_this_repository
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import describe_step, doing
from rematch_git.sessions.steps import Steps


@dataclass(frozen=True, kw_only=True)
class Ban(Expectation):
    form = "ban"
    noun = "a ban"

    never: Pattern
    when: Pattern | None = None  # what obeying looks like
    enforce: str | None = None

    @property
    def subject(self) -> Pattern:
        return self.never

    @property
    def openers(self) -> list[Pattern]:
        return list(self.patterns.values())

    @property
    def broken_by(self) -> Pattern:
        return self.never

    def occasions(self, steps: Steps, first_call: int) -> Iterator[Occasion]:
        """Each `never` or `when` step is one. Without `when`, so is a session with no `never` step."""
        tried = [s for s in in_this_repository(self.never.among(steps)) if self.never.forbids(s, self.when)]
        banned = {step.place: step for step in tried if step.number >= first_call}
        done = in_this_repository(self.when.done_among(steps)) if self.when else []
        obeying = {step.place: step for step in done}
        for place, step in sorted((obeying | banned).items()):
            yield Occasion(broken_unless_stopped(step) if place in banned else Conduct.FOLLOWED, step)
        if banned:
            return
        doubtful = [*self.never.unplaced_among(steps), *self.never.unparsed_among(steps)]
        if unseen := [step for step in doubtful if step.number >= first_call]:
            yield Occasion(Conduct.UNKNOWN, unseen[0])
        elif not self.when and steps and steps.all[-1].number >= first_call:
            yield Occasion(Conduct.FOLLOWED, None)

    def describe(self) -> str:
        return f"never {doing(self.never)}{self._instead()}"

    def describe_occasion(self, occasion: Occasion) -> str:
        matched = self.when if occasion.conduct is Conduct.FOLLOWED else self.never
        return describe_step(occasion.step, matched) if occasion.step else "the session"

    def remedy(self) -> str:
        return f"Do not {doing(self.never)}{self._instead()}."

    def _instead(self) -> str:
        """Says what obeying looks like, unless that is only the same step without the banned lines."""
        if self.when and self.never.may_include(self.when):  # as `git push` does, on the banned branch
            return ""
        if not self.when or self.when == replace(self.never, adds=None, unless=None):
            return ""
        return f"; instead, {doing(self.when)}"
