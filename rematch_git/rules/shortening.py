"""Cutting an expectation down to what a reader needs."""

import re
from dataclasses import replace
from typing import Any

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.phrases import MORE, distinct_commands
from rematch_git.rules.spellings import for_purpose, purposes
from rematch_git.sessions.steps import Action

_LONG_EXCEPTION = 60  # characters
_MOST_REQUIRED = 2  # commands that are all named
_MOST_GLOBS = 2
_MANY = re.compile(r"([^\s|]+)(?:\|[^\s|]+){4,}")


def shortened(expectation: Expectation) -> Expectation:
    """It cuts long lists and long exceptions, and marks each cut. Show the result, but never judge by it."""
    parts: dict[str, Any] = {}
    for key, pattern in expectation.patterns.items():
        if pattern.unless and len(pattern.unless) > _LONG_EXCEPTION:
            parts[key] = pattern = replace(pattern, unless=MORE)
        if pattern.action is Action.RUN:
            commands = distinct_commands(pattern) if key == "must" else pattern.values
            values = [_MANY.sub(r"\1|…", value) for value in commands]
            values = [values[0], MORE] if key == "must" and len(values) > _MOST_REQUIRED else values
            jobs = [f"any {name} command" for name in purposes() if [*pattern.values] == for_purpose(name)]
            parts[key] = replace(pattern, values=tuple(jobs or values))
    return expectation.replacing(**parts)


def with_few_globs(expectation: Expectation) -> Expectation:
    """Cuts long lists of globs, so that a heading has room for the regular expressions. Only for showing."""
    parts = {}
    for key, pattern in expectation.patterns.items():
        if pattern.action in (Action.EDIT, Action.READ):
            included, excluded = (
                [each[0], MORE] if len(each) > _MOST_GLOBS else each
                for each in (pattern.included, pattern.excluded)
            )
            parts[key] = replace(pattern, values=(*included, *(f"!{glob}" for glob in excluded)))
    return expectation.replacing(**parts)
