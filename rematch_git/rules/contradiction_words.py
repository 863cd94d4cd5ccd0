"""Tells from its words that a text cannot contradict some rules, which is much quicker than reading it."""

import re
from collections.abc import Callable, Iterable, Iterator

from rematch_git.base.words import words
from rematch_git.expectations.covering import ways_of
from rematch_git.expectations.forms import Ban, Requirement
from rematch_git.expectations.patterns import Pattern
from rematch_git.rules.meaning import Meaning
from rematch_git.rules.spellings import known
from rematch_git.sessions.steps import Action

_ANYTHING = ""
_SAME_CODE = "[^`]{0,200}?"


def may_contradict(meanings: Iterable[Meaning]) -> Callable[[str], bool]:
    """A test of a rule's text, or of a whole file's. In doubt it says yes."""
    signs = {sign for meaning in meanings for sign in _signs(meaning)}
    expression = re.compile("|".join(sorted(signs)) if signs else "(?!)")
    return lambda text: bool(expression.search(text.lower()))


def _signs(meaning: Meaning) -> Iterator[str]:
    """Regular expressions, of which any opposing rule has one."""
    for choice in meaning.choices:
        yield from words(choice.unwanted)[:1] or [_ANYTHING]
    for each in meaning.told:
        if isinstance(each, Requirement):
            yield from _of_a_ban_on(each.must)
        elif isinstance(each, Ban):
            if not each.never.adds:
                yield from _of_a_demand_for(each.never)
            if each.when and each.when.action is Action.RUN:
                yield from _of_a_ban_on(each.when)


def _of_a_ban_on(wanted: Pattern) -> Iterator[str]:
    """A ban may be wider than the demand, so one word of the command is enough."""
    for way in ways_of(wanted):
        # Bans on Git's commands and on files can be in other words, as in "never skip hooks".
        if wanted.action is not Action.RUN or "git" in words(way):
            yield _ANYTHING
        for word in (word.rstrip("0123456789") for word in words(way) if len(word) > 1):
            # `make lint` is no ban on `make test`, and a ban on `make test` is found by its second word.
            yield rf"{word}(?:(?<!`{word})|(?! [a-z]{{2}}))"
        yield from _managers_like(way)


def _of_a_demand_for(never: Pattern) -> Iterator[str]:
    """A demand is at least as narrow as the ban, so it has the banned program and subcommand."""
    for way in ways_of(never):
        if never.action is not Action.RUN:
            yield from words(way) or [_ANYTHING]
        elif managers := _managers_like(way):
            yield from managers
        else:
            program, *rest = way.split()
            # `x` stands for any word.
            subcommand = [word.lower() for word in rest[:1] if word.isalpha() and word != "x"]
            yield _SAME_CODE.join([*words(program)[-1:], *subcommand])


def _managers_like(command: str) -> list[str]:
    """A rule that names one package manager is also about its rivals, and need not name a subcommand."""
    named = {word.rstrip("3") for word in words(command)}
    return [name for group in known()["managers"] if not named.isdisjoint(group) for name in group]
