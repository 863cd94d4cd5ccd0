"""The line of a command or an edit that made an expectation match, so that a reader can check it."""

import re
from collections.abc import Iterator

from rematch_git.base.private_text import private
from rematch_git.base.regexes import matches_in
from rematch_git.expectations.forms import Content, Expectation
from rematch_git.expectations.patterns import SECONDS_PER_SEARCH, search
from rematch_git.sessions.steps import Action, Step

_WIDTH = 160  # characters


def matched_line(expectation: Expectation, step: Step) -> str:
    """Return the matching part of the step, masked. It is empty if only the step's path or tool mattered."""
    lines = [line.strip() for line in private(step.text).split("\n")]
    for expression in _expressions(expectation, step):
        if line := next((line for line in lines if search(expression, line)), None):
            return _around(expression, line)
        # The expression may span lines.
        if spans := matches_in(expression, private(step.text), SECONDS_PER_SEARCH):
            return _around("", " ⏎ ".join(filter(None, map(str.strip, spans[0].split("\n")))))
    is_about_text = step.action is Action.RUN or any(_expressions(expectation, step))
    return _around("", next(filter(None, lines), "")) if is_about_text else ""


def _expressions(expectation: Expectation, step: Step) -> Iterator[str]:
    """What the expectation looks for in the step's text. For a command that is its words, the last first."""
    patterns = [pattern for pattern in expectation.patterns.values() if pattern.matches(step)]
    yield from (pattern.adds for pattern in patterns if pattern.adds)
    if isinstance(expectation, Content):
        yield expectation.holds
    for value in (value for pattern in patterns if pattern.action is Action.RUN for value in pattern.values):
        yield from (f"(?i){re.escape(word)}" for word in reversed(re.findall(r"[^\s|*'\"]{2,}", value)))


def _around(expression: str, line: str) -> str:
    starts = range(0, max(1, len(line) - _WIDTH // 2), _WIDTH // 2)
    start = next((at for at in starts if search(expression, line[at : at + _WIDTH])), 0)
    return f"{'…' if start else ''}{line[start : start + _WIDTH]}{'…' if line[start + _WIDTH :] else ''}"
