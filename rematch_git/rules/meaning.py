"""What a rule or an entry asks for, in one form, so that any two can be compared."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rematch_git.entries.entry import Entry
from rematch_git.expectations.forms import Ban, Expectation
from rematch_git.rules.english.choices import EitherOr
from rematch_git.rules.english.lexicon import phrases
from rematch_git.rules.english.reader import (
    as_written,
    expectations_for,
    expectations_in,
    kind_of,
    preferences_in,
)
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.in_place import copies_of_each
from rematch_git.rules.rule import Rule, Rulebook
from rematch_git.sessions.steps import Action


@dataclass(frozen=True, slots=True)
class Meaning:
    """What code can read in `origin`."""

    origin: Rule | Entry
    expectations: tuple[Expectation, ...] = ()  # those by which sessions can be judged
    # All that it tells the agent: the expectations in the text's own spelling, and orders without a moment.
    told: tuple[Expectation, ...] = ()
    choices: frozenset[EitherOr] = frozenset()
    reach: tuple[str, ...] = ()  # the globs, or words such as "frontend", that confine it to some work

    @property
    def entry(self) -> Entry | None:
        return self.origin if isinstance(self.origin, Entry) else None

    @property
    def text(self) -> str:
        return self.origin.text

    @property
    def name(self) -> str:
        """An entry's id, or a rule's file and line."""
        return self.origin.id if isinstance(self.origin, Entry) else self.origin.place

    @property
    def is_instruction(self) -> bool:
        origin = self.origin
        return isinstance(origin, Entry) or kind_of(origin.text, origin.headings) == "instruction"

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for copies of a rule that apply to the same work, and for one rule at two revisions."""
        return self.origin.version if isinstance(self.origin, Entry) else self.origin.wording, self.reach


def meaning_of_rule(rule: Rule, scope: Scope, tracked: Iterable[Expectation] = ()) -> Meaning:
    """`tracked` are the expectations of the entries that track this rule."""
    above = " ".join(heading for heading in rule.headings if heading != rule.title).lower()
    part = (*phrases("scoping").findall(above), *re.findall(r"`[^`]*`|\S+/\S*", above))
    read = expectations_in(rule, scope.contents)
    return _meaning(rule, (*tracked, *read), rule.headings, (*sorted(rule.paths), *part))


def meaning_of_entry(entry: Entry, scope: Scope) -> Meaning:
    """Its text counts as well as its expectation, since the text is what the agent reads."""
    own = (_spelled_out(entry.expect),) if entry.expect else ()
    read = expectations_for(entry.text, (), scope)
    return _meaning(entry, (*own, *read), (), tuple(sorted(entry.trigger.paths)))


def meanings_in(book: Rulebook, entries: Sequence[Entry], scope: Scope) -> list[Meaning]:
    """A meaning for each rule, then for each entry. An entry that tracks a rule only adds to that rule's."""
    tracked: dict[str, list[Expectation]] = {}
    for entry, copies in copies_of_each((entry for entry in entries if entry.in_place), book).items():
        if entry.expect:
            for rule in copies:
                tracked.setdefault(rule.id, []).append(entry.expect)
    return [
        *(meaning_of_rule(rule, scope, tracked.get(rule.id, ())) for rule in book.rules),
        *(meaning_of_entry(entry, scope) for entry in entries if not entry.in_place),
    ]


def _meaning(
    origin: Rule | Entry,
    expectations: tuple[Expectation, ...],
    headings: tuple[str, ...],
    reach: tuple[str, ...],
) -> Meaning:
    preferences = preferences_in(origin.text, headings)
    told = (*(as_written(each, origin.text) for each in expectations), *preferences.orders)
    return Meaning(origin, expectations, told, preferences.choices, reach)


def _spelled_out(ban: Expectation) -> Expectation:
    """A ban on `npm install` that offers a bare `pnpm` in its place asks for `pnpm install`."""
    if not (isinstance(ban, Ban) and ban.when and ban.when.action is Action.RUN is ban.never.action):
        return ban
    verb = ban.never.values[0].partition(" ")[2]
    ways = tuple(way if " " in way else f"{way} {verb}".strip() for way in ban.when.values)
    return replace(ban, when=replace(ban.when, values=ways))
