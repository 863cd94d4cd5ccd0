"""Cutting an expectation down to what a reader needs."""

import re
from dataclasses import replace
from typing import Any

from rematch_git.expectations.forms import Expectation
from rematch_git.rules.spellings import for_purpose, purposes
from rematch_git.sessions.steps import Action

_LONG_EXCEPTION = 30  # characters
_MANY = re.compile(r"([^\s|]+)(?:\|[^\s|]+){4,}")


def shortened(expectation: Expectation) -> Expectation:
    """It drops long lists, long exceptions and other spellings, so show the result but never judge by it."""
    parts: dict[str, Any] = {}
    for key, pattern in expectation.patterns.items():
        if len(pattern.unless or "") > _LONG_EXCEPTION:
            parts[key] = pattern = replace(pattern, unless=None)
        if pattern.action is Action.RUN:
            values = [_MANY.sub(r"\1|…", value) for value in pattern.values[: 1 if key == "must" else None]]
            jobs = [f"any {name} command" for name in purposes() if [*pattern.values] == for_purpose(name)]
            parts[key] = replace(pattern, values=tuple(jobs or values))
    return expectation.replacing(**parts)
