"""Reads a user's report that a check fails, such as "lint is still red"."""

import re
from dataclasses import dataclass
from functools import cache

from rematch_git.rules.english.lexicon import items, listed, shape
from rematch_git.rules.english.sentences import sentences_in
from rematch_git.sessions.classifier.prose import own_words

_LONGEST_REPORT = 300  # characters; a longer text is a task or a review that mentions a failure


@dataclass(frozen=True, slots=True)
class Check:
    name: str  # such as "lint" or "type checks"
    report: re.Pattern[str]  # finds the words that say it fails
    commands: frozenset[str]  # a command with one of these words runs it


@cache
def known_checks() -> list[Check]:
    checks = []
    for name in items("checks"):
        key = name.replace(" ", "-")
        checks.append(Check(name, shape("check-fails", called=f"called-{key}"), listed(f"runs-{key}")))
    return checks


def checks_reported(text: str) -> list[Check]:
    """The checks that the user says are failing. Of a long text, only the first line is read."""
    if not shape("says-failing").search(text):
        return []
    typed = own_words(text).lower().strip()
    opening = typed if len(typed) <= _LONGEST_REPORT else typed.partition("\n")[0]
    if len(opening) > _LONGEST_REPORT:
        return []
    # A colon does not end a report, as in "failing: lint".
    parts = [part for sentence in sentences_in(opening) for part in re.split(r"[,;]\s", sentence)]
    reports = [part for part in parts if not shape("reports-nothing").search(part)]
    return [check for check in known_checks() if any(map(check.report.search, reports))]
