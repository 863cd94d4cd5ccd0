"""Finds the sessions that tried the kind of call in which a mistake is made."""

from collections.abc import Sequence
from functools import cached_property

from rematch_git.expectations.forms import Ban, ErrorCheck, Expectation
from rematch_git.expectations.patterns import Pattern
from rematch_git.mistakes.causes import Cause
from rematch_git.mistakes.known_errors import Kind
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.steps import Action


class Attempts:
    def __init__(self, digests: Sequence[Digest]) -> None:
        self._digests = digests

    def of(self, cause: Cause, expectation: Expectation) -> list[int]:
        """The numbers of those sessions, in order."""
        made, numbers = set(cause.sessions), range(len(self._digests))
        if cause.missing_files and not cause.example.slip.command and isinstance(expectation, ErrorCheck):
            ending = cause.culprit if cause.kind is Kind.ENDING else ""
            paths = {path + end for path in cause.missing_files for end in ("", ending)}
            paths.update(filter(None, [cause.fix]))
            return [n for n in numbers if n in made or any(f"{p.lower()}\n" in self._names[n] for p in paths)]
        patterns = (
            expectation.openers if isinstance(expectation, Ban) else [*expectation.patterns.values()][-1:]
        )
        return [n for n in numbers if n in made or any(self._has(n, pattern) for pattern in patterns)]

    @cached_property
    def _names(self) -> list[str]:
        """For each session, its tools and files on lines, which are quicker to search than its steps."""
        found = []
        for digest in self._digests:
            names = {call.tool for call in digest.calls}
            names.update(path for call in digest.calls for path in call.reads)
            names.update(touch.path for call in digest.calls for touch in call.touches)
            found.append("\n".join([*names, ""]).lower())
        return found

    def _has(self, number: int, pattern: Pattern) -> bool:
        """The tools and files in a mistake's pattern are plain names, and no globs."""
        if pattern.action is not Action.RUN and not any(
            value.strip("/").lower() in self._names[number] for value in pattern.values
        ):
            return False
        digest = self._digests[number]
        steps = pattern.among(digest.steps) if digest.steps else ()
        return any(
            step.number >= digest.inherited_calls and not pattern.only_in_script(step) for step in steps
        )
