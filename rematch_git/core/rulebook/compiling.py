"""Expectations from a rule's words, without a model. Only the plain shapes are taken."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rematch_git.core.expect.expectation import Expectation, Faulty
from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.rulebook.bans import bans
from rematch_git.core.rulebook.lexicon import phrases
from rematch_git.core.rulebook.orders import orders
from rematch_git.core.rulebook.scope import Scope
from rematch_git.core.rulebook.sentences import Reading, read

MOST_PER_RULE = 6
_LONGEST_RULE = 4_000  # characters
_CONVENTIONAL = re.compile(
    r"\b(?:use|follow|write|must|should|format:|style:|commits?:"
    r"|messages:)[a-z ]{0,30} conventional[ -]commit"
    r"|^conventional commits?\b"
)


def expectations_for(
    text: str, headings: tuple[str, ...] = (), scope: Scope | None = None
) -> tuple[Expectation, ...]:
    """One for each demand of a rule, which is Markdown: a block of three commands makes three."""
    if len(text) > _LONGEST_RULE:
        return ()
    reading, scope = read(text), scope or Scope()
    found: dict[object, Expectation] = {}
    for fields in (*orders(reading, headings, scope), *bans(reading, headings, scope), *_messages(reading)):
        with suppress(Faulty):
            expectation = Expectation.of(fields)
            found.setdefault(demand_of(expectation), expectation)
    return tuple(found.values())[:MOST_PER_RULE]


def asked_by(expectation: Expectation) -> Pattern:
    asked = expectation.never or expectation.must or expectation.when
    assert asked
    return asked


def demand_of(expectation: Expectation) -> tuple[object, ...]:
    """Equal for expectations that ask the same, whatever other spellings they allow."""
    asked = asked_by(expectation)
    return (
        expectation.form,
        asked.values[0].replace(" run ", " "),
        asked.adds,
        expectation.before,
        expectation.holds,
    )


def _messages(reading: Reading) -> Iterator[dict[str, Any]]:
    for sentence in reading.sentences:
        is_other = re.search(r"\b(?:never|not|no|titles?)\b", sentence) or phrases("hedging").search(
            sentence[:40]
        )
        if _CONVENTIONAL.search(sentence) and not is_other:
            yield {
                "when": {"run": "git commit -m|--message", "unless": r"""-m ["']?(?:\$[\w{]|Merge|Revert)"""},
                "holds": r"""(?:^\s*|["'])[a-z]+(?:\(.+\))?!?: """,
            }
