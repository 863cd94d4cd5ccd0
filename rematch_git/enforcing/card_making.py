"""Turning guards and enforced expectations into the plain data that the hook reads (`cards.py`)."""

from typing import TYPE_CHECKING

from rematch_git.base.plain import plain_line
from rematch_git.base.regex_keywords import required_words
from rematch_git.entries.entry import Guard
from rematch_git.entries.guards import patterns_of
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.keywords import keywords_to_judge, keywords_to_note

if TYPE_CHECKING:
    from rematch_git.sessions.delivery import Card
    from rematch_git.store.briefing import ExpectCard, GuardCard


def guard_card(card: "Card", guard: Guard) -> "GuardCard":
    patterns = dict(patterns_of(guard))
    return {
        "card": card,
        "action": guard.action,
        "failures": guard.failures,
        "patterns": patterns,
        "keywords": [{part: required_words(pattern) for part, pattern in patterns.items()}],
    }


def expect_card(card: "Card", expectation: Expectation) -> "ExpectCard":
    assert expectation.enforce
    return {
        "card": card,
        "action": expectation.enforce,
        "expect": expectation.fields(),
        "remedy": plain_line(expectation.remedy()),
        "at_end": expectation.settled_at_end,
        "keywords": keywords_to_judge(expectation),
        "keywords_to_note": keywords_to_note(expectation),
    }
