"""The line of a command or an edit that made an expectation match, so that a reader can check it."""

import re
from collections.abc import Iterator

from rematch_git.base.private_text import private
from rematch_git.base.regexes import matches_in
from rematch_git.expectations.forms import Ban, Content, Expectation
from rematch_git.expectations.patterns import SECONDS_PER_SEARCH, search, search_step
from rematch_git.sessions.steps import Action, Step

_WIDTH = 160  # characters


def matched_line(expectation: Expectation, step: Step) -> str:
    """Return the matching part of the step, masked. It is empty if only the step's path or tool mattered."""
    text = private(step.text)
    if step.command and "\n" in text and _lacks_wanted_text(expectation, step):
        return _around("", _on_one_line(text))  # its first line may not even start the message
    lines = text.split("\n")
    for expression in _expressions(expectation, step):
        line = next((line for line in lines if search(expression, line)), None)
        # The expression may span lines.
        if spans := matches_in(expression, text if line is None else line, SECONDS_PER_SEARCH):
            match = _on_one_line(spans[0])
            return _around(match, match if line is None else line.strip())
    is_about_text = step.action is Action.RUN or any(_expressions(expectation, step))
    return _around("", next(filter(None, map(str.strip, lines)), "")) if is_about_text else ""


def _lacks_wanted_text(expectation: Expectation, step: Step) -> bool:
    """Whether the step breaks the expectation by what its text does not have."""
    if isinstance(expectation, Content):
        return not search_step(expectation.holds, step)
    return isinstance(expectation, Ban) and bool(expectation.never.unless) and expectation.never.matches(step)


def _on_one_line(text: str) -> str:
    return " ⏎ ".join(filter(None, map(str.strip, text.split("\n"))))


def _expressions(expectation: Expectation, step: Step) -> Iterator[str]:
    """What the expectation looks for in the step's text. For a command that is its words, the last first."""
    patterns = [pattern for pattern in expectation.patterns.values() if pattern.matches(step)]
    if isinstance(expectation, Content):
        yield expectation.holds
    yield from (pattern.adds for pattern in patterns if pattern.adds)
    for value in (value for pattern in patterns if pattern.action is Action.RUN for value in pattern.values):
        yield from (f"(?i){re.escape(word)}" for word in reversed(re.findall(r"[^\s|*'\"]{2,}", value)))


def _around(match: str, line: str) -> str:
    """The part of a line that has the match. Of a long match, such as one of `.*TEXT`, it gives both ends."""
    if len(match) > _WIDTH:
        return f"{match[: _WIDTH // 2]} … {match[-_WIDTH // 2 :]}"
    end = line.find(match) + len(match)
    start = 0 if end <= _WIDTH else min(end - len(match) - (_WIDTH - len(match)) // 2, len(line) - _WIDTH)
    return f"{'…' if start else ''}{line[start : start + _WIDTH]}{'…' if line[start + _WIDTH :] else ''}"
