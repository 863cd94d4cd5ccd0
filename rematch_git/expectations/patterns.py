"""A pattern, such as `{run: git commit}`, says which steps a part of an expectation means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from rematch_git.base.masking import masked
from rematch_git.base.regexes import found
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import Action, Step, Steps, is_inside

SECONDS_PER_SEARCH = 0.25

_run_pattern = cache(RunPattern)


@cache
def _spellings(*patterns: str) -> tuple[str, ...]:
    """Stored sessions are masked, so a pattern that spells out a random id has to match its mask too."""
    return tuple(dict.fromkeys([*patterns, *map(masked, patterns)]))


@dataclass(frozen=True, slots=True)
class Pattern:
    action: Action
    values: tuple[str, ...]  # alternatives
    adds: str | None = None
    unless: str | None = None

    def matches(self, step: Step) -> bool:
        """Ignores how the step ended. If `adds` or `unless` takes too long, the step does not match."""
        return (
            self._names(step)
            and (self.adds is None or search(self.adds, step.text) is True)
            and (self.unless is None or search(self.unless, step.text) is False)
        )

    def among(self, steps: Steps) -> list[Step]:
        """The steps that match, in order."""
        return [step for step in self._candidates(steps) if self.matches(step)]

    def done_among(self, steps: Steps) -> list[Step]:
        """The steps that match and that really happened, in order."""
        return [step for step in self.among(steps) if step.done]

    def unparsed_among(self, steps: Steps) -> list[Step]:
        """Commands that the shell ran but rematch could not parse, and that name one of its programs."""
        patterns = [_run_pattern(value) for value in self.values if self.action is Action.RUN]
        return [
            step
            for step in steps.unparsed
            if step.call.ending is Ending.OK
            and any(each.names(word) for word in set(re.findall(r"[\w.+-]+", step.text)) for each in patterns)
        ]

    def fields(self) -> dict[str, object]:
        """The mapping that an entry's file and JSON output hold."""
        value = self.values[0] if len(self.values) == 1 and "," not in self.values[0] else list(self.values)
        given = {self.action.value: value, "adds": self.adds, "unless": self.unless}
        return {key: part for key, part in given.items() if part is not None}

    def _names(self, step: Step) -> bool:
        if self.action is Action.TOOL:
            names = [name.lower() for name in (step.call.tool, step.skill) if name]
            return any(fnmatchcase(name, value.lower()) for name in names for value in self.values)
        if self.action is not step.action:
            return False
        if self.action is Action.RUN:
            command = step.command
            values = _spellings(*self.values)
            return command is not None and any(_run_pattern(value).matches(command) for value in values)
        return _covers(self.values, step.path)

    def _candidates(self, steps: Steps) -> Iterable[Step]:
        if self.action is Action.TOOL:
            return steps.all
        programs = _programs(self.values) if self.action is Action.RUN else None
        if programs is None:
            return steps.by_action[self.action]
        by_place = {step.place: step for name in programs for step in steps.by_program.get(name, ())}
        return [by_place[place] for place in sorted(by_place)]


def search(expression: str, text: str) -> bool | None:
    """Whether the regular expression is found in the text. None if the search takes too long."""
    written, *others = _spellings(expression)
    result = found(written, text, SECONDS_PER_SEARCH, multiline=True)
    if result is False and others:
        return found(others[0], text, SECONDS_PER_SEARCH, multiline=True) is True
    return result


@cache
def _programs(values: tuple[str, ...]) -> frozenset[str] | None:
    """The programs that the commands name. None if one has a `*`, and so could be any program."""
    named = [_run_pattern(value).programs for value in values]
    return None if None in named else frozenset(name for names in named for name in names or ())


@lru_cache(maxsize=100_000)
def _covers(globs: tuple[str, ...], path: str) -> bool:
    return is_inside(path) and bool(matching_paths(globs, [path]))
