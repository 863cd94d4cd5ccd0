"""Finds the rule that an entry tracks. Its wording identifies it, so it may move or be wrapped anew."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from rematch_git.base.words import words
from rematch_git.entries.entry import Entry
from rematch_git.rules.rule import Rule, Rulebook, wording

_ALIKE = 0.5  # the least share of their words that two wordings of one rule have in common, in order
_wording = lru_cache(maxsize=50_000)(wording)


@dataclass(frozen=True, slots=True)
class RuleLocation:
    """Where an entry's rule is now."""

    state: Literal["held", "reworded", "deleted", "unloaded", "unreadable", "contradicted"]
    file: str
    line: int | None = None
    rule: str | None = None  # its id in the audit
    text: str | None = None  # the new wording

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def trouble(self, entry_id: str) -> str | None:
        """A message for the user, as "cause; remedy". None if the rule is still there."""
        ends = f"`rematch retire {entry_id}` stops tracking it"
        paused = "so it is neither counted nor enforced"
        if self.state == "reworded":
            return (
                f"the rule of {entry_id} was reworded at {self.place}, {paused}; "
                f"`rematch audit --track {entry_id}` follows the new wording, or {ends}"
            )
        if self.state == "deleted":
            return f"the rule of {entry_id} is gone from {self.file}, {paused}; put it back, or {ends}"
        if self.state == "unloaded":
            cause = f"the rule of {entry_id} is in {self.file}, which no rule file pulls in any more"
            return f"{cause}, {paused}; pull it in again with `@`, or {ends}"
        if self.state == "unreadable":
            cause = f"the rule of {entry_id} is in {self.file}, which rematch cannot read"
            return f"{cause}, {paused}; `rematch check` says what is wrong with the file"
        if self.state == "contradicted":
            cause = f"the rule of {entry_id} was reversed at {self.place}, so it is not enforced"
            return f"{cause}; another file still has the old rule, so change that too, and then {ends}"
        return None


def copies_of(entry: Entry, book: Rulebook) -> list[Rule]:
    """The rules in the entry's words, those in its own file first. Teams copy rules between files."""
    return copies_of_each([entry], book)[entry]


def copies_of_each(entries: Iterable[Entry], book: Rulebook) -> dict[Entry, list[Rule]]:
    """Like `copies_of`, with one pass over the rules for all entries."""
    said = {entry: wording(entry.text) for entry in entries}
    by_wording = defaultdict(list)
    for rule in book.rules if said else ():
        for form in {_wording(rule.text), _wording(rule.own_words)}:
            by_wording[form].append(rule)
    return {
        entry: sorted(by_wording[form], key=lambda rule: rule.source != entry.in_place)
        for entry, form in said.items()
    }


def locate_rules(entries: Iterable[Entry], book: Rulebook) -> dict[str, RuleLocation]:
    """For the id of each entry that tracks a rule, where that rule is now."""
    copies = copies_of_each((entry for entry in entries if entry.in_place), book)
    taken = {rule.id for rules in copies.values() for rule in rules}
    free = [rule for rule in book.rules if rule.id not in taken]
    found = {}
    for entry, rules in copies.items():
        if rules:
            found[entry.id] = RuleLocation("held", rules[0].source, rules[0].line, rules[0].id)
        elif book.is_unread(entry.in_place or ""):
            found[entry.id] = RuleLocation("unreadable", entry.in_place or "")
        elif rule := reworded_as(entry.text, sorted(free, key=lambda rule: rule.source != entry.in_place)):
            found[entry.id] = RuleLocation("reworded", rule.source, rule.line, rule.id, rule.text)
        else:
            found[entry.id] = RuleLocation("deleted", entry.in_place or "")
    return found


def reworded_as(text: str, rules: Iterable[Rule]) -> Rule | None:
    """The rule that is most like the text, if any is close. Words from a shared heading do not count."""
    best, most = None, _ALIKE
    for rule in rules:
        matcher = SequenceMatcher(None, words(text.removeprefix(rule.lead)), words(rule.own_words), False)
        if matcher.quick_ratio() > most and (ratio := matcher.ratio()) > most:
            best, most = rule, ratio
    return best
