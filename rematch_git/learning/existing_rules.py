"""Compares a draft with what agents are told already, in entries and in rule files."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from rematch_git.base.plain import plain_line
from rematch_git.base.words import stem, words
from rematch_git.entries.entry import Entry, one_line
from rematch_git.learning.motives import Motive
from rematch_git.rules.contradictions import contradiction_between
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.meaning import Meaning, meaning_of_entry, meaning_of_rule
from rematch_git.rules.rule import Rule

PERSONAL = "it may be your own preference, and an entry is a rule for the whole team"
_QUOTED = 160  # characters
_INSTRUCTIONS, _DESCRIPTIONS = 60, 10  # how many of each a model is shown


def loaded_rules(entries: Iterable[Entry], rules: Iterable[Rule], scope: Scope) -> list[Meaning]:
    """Entries come first, so that a draft which repeats a tracked rule is matched with its entry."""
    return [
        *(meaning_of_entry(entry, Scope()) for entry in entries),
        *(meaning_of_rule(rule, scope) for rule in rules),
    ]


def nearest(rules: Sequence[Meaning], motives: Sequence[Motive]) -> list[Meaning]:
    """Choose the rules to show a model, by the rare words that they share with the complaint and its steps.

    Many instructions are kept, because one can contradict a draft without sharing a word with it.
    """
    said = _stems(motive.text for motive in motives)
    done = _stems(call.command[:200] for call in (*motives[0].calls[-6:], *motives[0].calls_after[:4]))
    stems = {rule: _stems([rule.text]) for rule in rules}
    spread = Counter(root for own in stems.values() for root in own)

    def nearness(rule: Meaning) -> float:
        shared = sum(
            math.log(len(rules) / spread[root]) * ((root in said) + (root in done) / 3)
            for root in stems[rule]
        )
        return shared / math.sqrt(len(stems[rule]) + 5) + (1 if rule.entry else 0)

    ranked = sorted(rules, key=nearness, reverse=True)
    instructions = [rule for rule in ranked if rule.is_instruction]
    descriptions = [rule for rule in ranked if not rule.is_instruction]
    chosen = {*instructions[:_INSTRUCTIONS], *descriptions[:_DESCRIPTIONS]}
    return [rule for rule in rules if rule in chosen]


def contradicted(entry: Entry, rules: Iterable[Meaning]) -> Meaning | None:
    """Return a rule that the draft contradicts, in any part of the project.

    A false alarm only costs a question.
    """
    ours = meaning_of_entry(entry, Scope())
    return next(
        (rule for rule in rules if rule.name != entry.replaces and contradiction_between(ours, rule)), None
    )


def repeated(entry: Entry, rules: Iterable[Meaning]) -> Meaning | None:
    """A rule that requires or bans the same step as the draft."""
    ours = _steps_asked(meaning_of_entry(entry, Scope()))
    same = (rule for rule in rules if rule.name != entry.replaces and ours & _steps_asked(rule))
    return next((rule for rule in same if rule.is_instruction), None)


def repeated_note(rule: Meaning) -> str:
    """A few complaints do not show that a rule is ignored. Only the audit measures that."""
    return f"{_quoted(rule)} says this already; `rematch audit` shows how well it is followed"


def standing_note(contradicts: Meaning | None, repeats: Meaning | None) -> str:
    if contradicts:
        return f"it contradicts {_quoted(contradicts)}"
    return repeated_note(repeats) if repeats else ""


def enforced(entry: Entry) -> Entry:
    """Make the entry warn the agent. Only repeating a rule that it has already would not help."""
    expect = entry.expect
    if not expect or expect.enforce or not expect.can_be_enforced:
        return entry
    return replace(entry, expect=expect.replacing(enforce="warn"))


def _quoted(rule: Meaning) -> str:
    # A model may point at a rule that it was not shown, which then has no place.
    name = "a loaded rule" if isinstance(rule.origin, Rule) and not rule.origin.source else rule.name
    return f'{name} ("{plain_line(one_line(rule.text), _QUOTED)}")'


def _steps_asked(rule: Meaning) -> set[object]:
    """Return the steps that a rule asks for.

    Deadlines are ignored: "before you commit" equals "before you finish".
    """
    return {expectation.demand(with_deadline=False) for expectation in rule.expectations}


def _stems(texts: Iterable[str]) -> set[str]:
    return {stem(word) for text in texts for word in words(text)}
