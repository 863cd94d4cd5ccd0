"""A ban: "never run `npm install`; instead, run `pnpm install`"."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rematch_git.expectations.forms.base import Expectation
from rematch_git.expectations.judge import Conduct, Occasion, broken_unless_stopped, in_this_repository
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.phrases import describe_step, doing
from rematch_git.sessions.shell import Command, base_name
from rematch_git.sessions.steps import Action, Step, Steps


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
        tried = [s for s in in_this_repository(self.never.among(steps)) if self._forbids(s)]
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

    @property
    def spared(self) -> list[str]:
        """The paths from which `when` runs a program that `never` names without one.

        "Never `python`; instead, `.venv/bin/python`" is about the `python` that the shell finds by itself.
        """
        if not self.when or not (self.never.action is self.when.action is Action.RUN):
            return []
        bare = _programs(self.never)
        return [path for path in _programs(self.when) if path not in bare and base_name(path) in bare]

    def _forbids(self, step: Step) -> bool:
        if not (self.spared and step.command):
            return self.never.forbids(step, self.when)
        # A runner, such as `uv run`, does not take the program from the PATH either.
        is_typed = step.command.program in _programs(self.never)
        return is_typed and not any(_runs_from(path, step.command, step) for path in self.spared)

    def describe(self) -> str:
        return f"never {doing(self.never)}{self._instead()}"

    def describe_occasion(self, occasion: Occasion) -> str:
        matched = self.when if occasion.conduct is Conduct.FOLLOWED else self.never
        return describe_step(occasion.step, matched) if occasion.step else "the session"

    def remedy(self) -> str:
        return f"Do not {doing(self.never)}{self._instead()}."

    def _instead(self) -> str:
        """Says what obeying looks like, unless that is only the same step without the banned lines."""
        # `git push` may itself be the banned step, on the banned branch.
        if self.when and not self.spared and self.never.may_include(self.when):
            return ""
        if not self.when or self.when == replace(self.never, adds=None, unless=None):
            return ""
        return f"; instead, {doing(self.when)}"


def _programs(pattern: Pattern) -> list[str]:
    return [name for value in pattern.values for name in value.split()[0].split("|")]


def _runs_from(path: str, command: Command, step: Step) -> bool:
    """Whether the command runs the program at that path: by its path, or after activating its environment."""
    ending = "/" + path.removeprefix("./").lstrip("/")
    earlier = (step.call.commands or ())[: step.index]
    sourced = [f"/{each.words[-1]}" for each in earlier if each.words[0] in ("source", ".")]
    return any(
        "/" in word and f"/{word}".endswith(ending) for word in command.expanded(command.words[0])
    ) or any(script.endswith(f"{posixpath.dirname(ending)}/activate") for script in sourced)
