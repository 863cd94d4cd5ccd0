"""What the team has saved in Git about each rule: the entries that track it, or the reason to skip it."""

from collections import defaultdict
from functools import cached_property

from rematch_git.base.problems import Problem
from rematch_git.entries.entry import Entry
from rematch_git.entries.lint import MODEL_SOURCE
from rematch_git.rules.in_place import copies_of_each, locate_rules
from rematch_git.rules.rule import Rule, Rulebook, rule_id
from rematch_git.store.skipped_rules import Skip, skipped_rules
from rematch_git.store.view import View


class SavedExpectations:
    def __init__(self, view: View, book: Rulebook) -> None:
        self._view, self._book = view, book
        self._entries = [entry for entry in view.library.entries if entry.in_place and entry.expect]
        self._by_rule: dict[str, list[Entry]] = defaultdict(list)
        for entry, copies in copies_of_each(self._entries, book).items():
            # The same words in another folder's file are another rule, unless the rule has moved there.
            own = [r for r in copies if r.source == entry.in_place or {*r.paths} == {*entry.trigger.paths}]
            for rule in own or (() if entry.trigger.paths else copies):
                self._by_rule[rule.id].append(entry)

    def tracking(self, rule: Rule) -> list[Entry]:
        """The entries in use that track the rule in its present words."""
        return [entry for entry in self._by_rule.get(rule.id, ()) if self._is_in_use(entry)]

    def retired(self, rule: Rule) -> list[Entry]:
        return [entry for entry in self._by_rule.get(rule.id, ()) if not self._is_in_use(entry)]

    def reworded(self, rule: Rule) -> list[Entry]:
        """The entries that track an earlier wording of the rule."""
        return self._reworded.get(rule.id, [])

    def skip_reason(self, rule: Rule) -> str | None:
        skip = self.skip_of(rule)
        return skip.why if skip and not skip.same_as else None

    def skip_of(self, rule: Rule) -> Skip | None:
        return self._skips[0].get(rule_id(rule.text)) if self._skips[0] else None

    def repeated_by(self, rule: Rule) -> list[Rule]:
        """The rule that this one was said to repeat, and its copies, while they have the same words."""
        skip = None if self.tracking(rule) else self.skip_of(rule)
        return self._by_words.get(skip.same_as, []) if skip and skip.same_as else []

    def repeats_of(self, rule: Rule) -> list[Rule]:
        """The rules that were said to repeat this one."""
        own = rule_id(rule.text)
        names = (name for name, skip in self._skips[0].items() if skip.same_as == own != name)
        return [each for name in names for each in self._by_words.get(name, ())]

    def holds_everywhere(self, rule: Rule) -> bool:
        """Whether a draft has freed the rule from the folder or the globs of its file."""
        entries = (self.tracking(rule) or self.reworded(rule)) if rule.paths else []
        return bool(entries) and all(e.source == MODEL_SOURCE and not e.trigger.paths for e in entries)

    def is_settled(self, rule: Rule) -> bool:
        """Whether someone has tracked, retired or skipped the rule in these words."""
        return rule.id in self._by_rule or self.skip_reason(rule) is not None

    @property
    def problems(self) -> list[Problem]:
        return self._skips[1]

    def _is_in_use(self, entry: Entry) -> bool:
        return not self._view.library[entry.id].status.archived

    @cached_property
    def _by_words(self) -> dict[str, list[Rule]]:
        rules = defaultdict(list)
        for rule in self._book.rules:
            rules[rule_id(rule.text)].append(rule)
        return rules

    @cached_property
    def _skips(self) -> tuple[dict[str, Skip], list[Problem]]:
        return skipped_rules(self._view.tree)

    @cached_property
    def _reworded(self) -> dict[str, list[Entry]]:
        in_use = list(filter(self._is_in_use, self._entries))
        places, found = locate_rules(in_use, self._book), defaultdict(list)
        for entry in in_use:
            if (place := places[entry.id]).state == "reworded":
                found[place.rule or ""].append(entry)
        return found
