"""The way into the reader: what the words of a rule, an entry or a complaint ask for.

`sentences.py` brings a text into a plain form, and `conditions.py` keeps the sentences that nothing limits.
`orders.py`, `bans.py` and `bans_in_words.py` look there for the shapes that they know. They take only what is
certain, because a wrong expectation gives a wrong verdict. `lexicon.py` reads their shapes and word lists.
`complaints.py` adds the looser forms that people type in a session.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from rematch_git.expectations.covering import covers
from rematch_git.expectations.forms import Expectation, Faulty, Requirement
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.bans import bans, other_managers
from rematch_git.rules.english.bans_in_words import Fields, acts, banned_paths
from rematch_git.rules.english.choices import EitherOr, choices, standing_orders
from rematch_git.rules.english.conditions import statements_of
from rematch_git.rules.english.kinds import instructs
from rematch_git.rules.english.lexicon import phrases
from rematch_git.rules.english.orders import orders
from rematch_git.rules.english.scope import Scope, language_in
from rematch_git.rules.english.sentences import PlainText, plain_text
from rematch_git.rules.rule import Kind, Rule
from rematch_git.rules.spellings import single_command
from rematch_git.sessions.steps import Action

MOST_PER_RULE = 6
_LONGEST_RULE = 4_000  # characters


@dataclass(frozen=True, slots=True)
class Preferences:
    """What a text asks for beyond its expectations. It serves only to find contradictions."""

    orders: tuple[Expectation, ...] = ()
    choices: frozenset[EitherOr] = frozenset()


def kind_of(text: str, headings: tuple[str, ...] = (), source: str = "") -> Kind:
    """Whether a rule tells the agent to do something, or only describes the project."""
    return "instruction" if instructs(text, headings, source) else "description"


def kind_of_rule(rule: Rule) -> Kind:
    return kind_of(rule.text, rule.headings, rule.source)


def expectations_in(rule: Rule, contents: ProjectContents) -> tuple[Expectation, ...]:
    """The expectations of a rule in a file. It has none if another rule makes an exception to it."""
    headings = rule.headings if rule.title else ("", *rule.headings)
    return () if rule.is_limited else expectations_for(rule.text, headings, Scope(contents, rule.paths))


def expectations_for(
    text: str, headings: tuple[str, ...] = (), scope: Scope | None = None
) -> tuple[Expectation, ...]:
    """An expectation for each demand in a rule's Markdown. A block of three commands makes three.

    The first of the `headings` is the file's title.
    """
    if len(text) > _LONGEST_RULE:
        return ()
    found: dict[object, Expectation] = {}
    for fields in _demands(plain_text(text), headings, scope or Scope()):
        with suppress(Faulty):
            expectation = Expectation.of(fields)
            found.setdefault(expectation.demand(), expectation)
    return tuple(found.values())[:MOST_PER_RULE]


def _demands(prose: PlainText, headings: tuple[str, ...], scope: Scope) -> Iterator[Fields]:
    banned: list[Fields] = []
    implied: list[Fields] = []
    for said in statements_of(prose, headings, scope):
        yield from orders(said, prose, scope)
        if said.due or said.changed:  # a ban that holds only at some moment
            continue
        yield from banned_paths(said, prose, scope)
        if not said.follows_a_place:
            yield from acts(said, prose)
            banned += bans(said, prose, scope)
            implied += other_managers(said, prose)
    yield from banned or implied


def preferences_in(text: str, headings: tuple[str, ...] = ()) -> Preferences:
    """It is empty under a heading that makes its rules optional, such as "When possible"."""
    if len(text) > _LONGEST_RULE or any(map(phrases("hedging").match, headings)):
        return Preferences()
    prose, language = plain_text(text), language_in(" ".join(headings[-1:]).lower())
    return Preferences(tuple(standing_orders(prose)), frozenset(choices(prose, language)))


def as_written(expectation: Expectation, text: str) -> Expectation:
    """The expectation with only those spellings of its required command that the text gives.

    An expectation accepts `pnpm test` for `npm test`, but `npm test` is what the agent is told to run.
    """
    if not isinstance(expectation, Requirement) or expectation.must.action is not Action.RUN:
        return expectation
    must, code = expectation.must, plain_text(text[:_LONGEST_RULE]).code
    written = [line for line in map(single_command, code) if line and covers(must, line)]
    written = written or [value for value in must.values[:1] if value in text]
    return expectation.replacing(must=replace(must, values=tuple(written))) if written else expectation
