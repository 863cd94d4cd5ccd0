"""Makes the id of a new entry from the words of its rule or lesson."""

import unicodedata
from collections.abc import Container
from itertools import count

from rematch_git.base.hashes import short_hash
from rematch_git.base.words import words
from rematch_git.entries.entry import id_fault
from rematch_git.expectations.forms import Ban, Content, Expectation
from rematch_git.rules.english.subjects import subject_words
from rematch_git.rules.rule import Rule
from rematch_git.sessions.steps import Action

_ID_WORDS = 4


def id_for(text: str, taken: Container[str]) -> str:
    """A readable id that is not taken, such as `pnpm-npm`."""
    plain = (
        unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() for word in subject_words(text)
    )
    name = "-".join(list(filter(None, plain))[:_ID_WORDS])[:56].strip("-")
    return free_id(name if not id_fault(name) else f"lesson-{short_hash(text, 6)}", taken)


def id_for_rule(rule: Rule, expect: Expectation, taken: Container[str], *, is_plain: bool = False) -> str:
    """The entry is named after the expectation's command if it has one, since a rule may name several.

    A ban with an exception is not, because `no-git-commit` would misname "commit only with -s".
    `is_plain` says that code read the expectation, so that an exception only spares harmless uses.
    """
    asked = expect.subject
    has_exception = isinstance(expect, Ban) and asked.unless and not is_plain
    if asked.action is not Action.RUN or isinstance(expect, Content) or has_exception:
        return id_for(rule.own_words, taken)

    def named(command: str) -> list[str]:
        return [word for part in command.split() for word in words(part.partition("|")[0]) if word != "run"]

    parts = (["no"] if isinstance(expect, Ban) else []) + named(asked.values[0])[:4]
    if due := expect.patterns.get("before"):
        parts += ["before", *named(due.values[0])[-1:]]
    name = "-".join(parts)[:56]
    return free_id(name, taken) if name.isascii() and name else id_for(rule.own_words, taken)


def free_id(name: str, taken: Container[str]) -> str:
    """The name, with a number added if it is taken."""
    names = (name if number == 1 else f"{name[:58]}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)
