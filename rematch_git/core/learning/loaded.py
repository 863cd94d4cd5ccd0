"""The rules that agents are given already, as entries or in rule files, and how a lesson stands to them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rematch_git.core.entry import Entry, one_line
from rematch_git.core.expect.contradictions import contradiction
from rematch_git.core.expect.expectation import Ban, Expectation, Requirement
from rematch_git.core.learning.motives import Motive
from rematch_git.core.plain import plain_line
from rematch_git.core.rulebook.kinds import kind_of
from rematch_git.core.rulebook.rules import Rule
from rematch_git.core.rulebook.scope import Scope
from rematch_git.core.steps import Action
from rematch_git.core.words import stem, words
from rematch_git.rules.english.reader import expectations_for

PERSONAL = "it may be your own preference, and an entry is a rule for the whole team"
_QUOTED = 160
_INSTRUCTIONS, _DESCRIPTIONS = 60, 10


@dataclass(frozen=True, slots=True)
class LoadedRule:
    name: str  # an entry's id, or a file and line
    text: str
    expectations: tuple[Expectation, ...] = ()
    instructs: bool = True
    is_entry: bool = False

    def __str__(self) -> str:
        return f'{self.name} ("{plain_line(one_line(self.text), _QUOTED)}")'


def loaded_rules(entries: Iterable[Entry], rules: Iterable[Rule], scope: Scope) -> list[LoadedRule]:
    found = [LoadedRule(entry.id, entry.text, _demands(entry), is_entry=True) for entry in entries]
    for rule in rules:
        instructs = kind_of(rule.text, rule.headings) == "instruction"
        demands = expectations_for(rule.text, rule.headings, scope) if instructs else ()
        found.append(LoadedRule(rule.place, rule.text, demands, instructs))
    return found


def nearest(rules: Sequence[LoadedRule], motives: Sequence[Motive]) -> list[LoadedRule]:
    """By the rare words that they share with the incident. An instruction can conflict without any."""
    said = _stems(motive.text for motive in motives)
    done = _stems(call.command[:200] for call in (*motives[0].calls[-6:], *motives[0].calls_after[:4]))
    stems = {rule: _stems([rule.text]) for rule in rules}
    spread = Counter(root for own in stems.values() for root in own)

    def nearness(rule: LoadedRule) -> float:
        shared = sum(
            math.log(len(rules) / spread[root]) * ((root in said) + (root in done) / 3)
            for root in stems[rule]
        )
        return shared / math.sqrt(len(stems[rule]) + 5) + rule.is_entry

    ranked = sorted(rules, key=nearness, reverse=True)
    chosen = {
        *[rule for rule in ranked if rule.instructs][:_INSTRUCTIONS],
        *[rule for rule in ranked if not rule.instructs][:_DESCRIPTIONS],
    }
    return [rule for rule in rules if rule in chosen]


def contradicted(entry: Entry, rules: Iterable[LoadedRule]) -> LoadedRule | None:
    """A rule that bans what the entry asks for, or asks for what it bans."""
    ours = list(map(_as_written, _demands(entry)))
    others = (rule for rule in rules if rule.name != entry.replaces)
    return next((rule for rule in others if contradiction(ours, map(_as_written, rule.expectations))), None)


def repeated(entry: Entry, rules: Iterable[LoadedRule]) -> LoadedRule | None:
    """A rule that asks for the same step, or bans it."""
    ours = set(map(_asked, _demands(entry)))
    others = (rule for rule in rules if rule.name != entry.replaces)
    return next((rule for rule in others if ours & set(map(_asked, rule.expectations))), None)


def ignored_note(rule: LoadedRule) -> str:
    return f"{rule} says this already and is being ignored: reword or enforce it"


def standing_note(contradicts: LoadedRule | None, repeats: LoadedRule | None) -> str:
    if contradicts:
        return f"it contradicts {contradicts}"
    return ignored_note(repeats) if repeats else ""


def enforced(entry: Entry) -> Entry:
    """To say an ignored rule once more would not help, so its expectation warns."""
    expect = entry.expect
    return replace(entry, expect=expect.replacing(enforce="warn")) if expect and not expect.enforce else entry


def _demands(entry: Entry) -> tuple[Expectation, ...]:
    return (*map(_spelled_out, filter(None, [entry.expect])), *expectations_for(entry.text))


def _spelled_out(ban: Expectation) -> Expectation:
    """A bare `pnpm` in place of `npm install` asks for `pnpm install`."""
    if not (isinstance(ban, Ban) and ban.when and ban.when.action is Action.RUN is ban.never.action):
        return ban
    verb = ban.never.values[0].partition(" ")[2]
    ways = tuple(way if " " in way else f"{way} {verb}".strip() for way in ban.when.values)
    return replace(ban, when=replace(ban.when, values=ways))


def _as_written(expectation: Expectation) -> Expectation:
    """To ban the command that a rule names contradicts it, even if another spelling would get past."""
    if not isinstance(expectation, Requirement):
        return expectation
    return expectation.replacing(must=replace(expectation.must, values=expectation.must.values[:1]))


def _asked(expectation: Expectation) -> tuple[object, ...]:
    """Whatever the moment: "before you commit" and "before you finish" are one lesson."""
    return expectation.demand(with_deadline=False)


def _stems(texts: Iterable[str]) -> set[str]:
    return {stem(word) for text in texts for word in words(text)}
