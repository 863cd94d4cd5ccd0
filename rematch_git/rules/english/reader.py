"""Expectations from a rule's words, without a model. Only the plain shapes are taken."""

import re
from contextlib import suppress

from rematch_git.core.expect.expectation import Expectation, Faulty
from rematch_git.rules.english.bans import bans
from rematch_git.rules.english.conventions import conventions
from rematch_git.rules.english.kinds import instructs
from rematch_git.rules.english.moments import moment_in
from rematch_git.rules.english.orders import orders
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.sentences import read
from rematch_git.rules.rule import Kind

MOST_PER_RULE = 6
_LONGEST_RULE = 4_000  # characters
# "Shop Backend: Agent Guidelines" names the project, and confines nothing to a part of it.
_FILE_TITLE = re.compile(r"(?i)\b(?:agents?|claude)\b")


def kind_of(text: str, headings: tuple[str, ...] = ()) -> Kind:
    return "instruction" if instructs(text, headings) else "description"


def expectations_for(
    text: str, headings: tuple[str, ...] = (), scope: Scope | None = None
) -> tuple[Expectation, ...]:
    """One for each demand of a rule, which is Markdown: a block of three commands makes three."""
    if len(text) > _LONGEST_RULE:
        return ()
    reading, scope = read(text), scope or Scope()
    if headings and _FILE_TITLE.search(headings[0]) and not moment_in(headings[0].lower())[0]:
        headings = ("", *headings[1:])
    found: dict[object, Expectation] = {}
    for fields in (each for shape in (orders, bans, conventions) for each in shape(reading, headings, scope)):
        with suppress(Faulty):
            expectation = Expectation.of(fields)
            found.setdefault(demand_of(expectation), expectation)
    return tuple(found.values())[:MOST_PER_RULE]


def demand_of(expectation: Expectation) -> tuple[object, ...]:
    """Equal for expectations that ask the same, whatever other spellings they allow."""
    return expectation.demand()
