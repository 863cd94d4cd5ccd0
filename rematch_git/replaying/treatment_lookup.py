"""Looks up the entries and rules that can be replayed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rematch_git.base.errors import RematchError
from rematch_git.entries.entry import Entry, one_line
from rematch_git.replaying.treatment import Treatment, rule_version
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.in_place import copies_of
from rematch_git.rules.rule import Rule
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.workflows.rule_expectations import RuleExpectations


class Treatments:
    def __init__(self, repo: Repository, digests: Sequence[Digest]) -> None:
        self._repo, self._digests = repo, digests
        self._library = repo.view(personal=False).library

    @cached_property
    def rule_files(self) -> RuleFiles:
        return RuleFiles(self._repo)

    @cached_property
    def _expectations(self) -> RuleExpectations:
        return RuleExpectations(self._repo, self.rule_files)

    def named(self, name: str) -> Treatment:
        """Find a treatment by an entry's id, a rule's id, or a rule's place, such as CLAUDE.md:12."""
        if trial := self._library.get(name):
            return self._of_entry(trial.entry)
        if name in self._repo.view().personal_ids:
            raise RematchError(f"{name} is personal, and a replay's result is committed; promote it first")
        file, _, line = name.rpartition(":")
        for rule in self.rule_files.book.rules:
            is_there = file == rule.source and line.isdecimal() and int(line) in _lines(rule)
            if is_there or name.partition("-")[0] == rule.id:  # the audit numbers a rule's expectations
                return self._of_rule(rule)
        if name in self._library.unreadable or not (file or re.fullmatch(r"r[0-9a-f]{5}", name)):
            raise RematchError(self._library.lacks(name))
        raise RematchError(f"there is no rule {name}; `rematch audit --all` lists them")

    def all(self) -> list[Treatment]:
        """Return every entry in use and every rule that has an expectation."""
        book, in_use = self.rule_files.book, [t.entry for t in self._library if not t.status.archived]
        entries = [entry for entry in in_use if not entry.in_place or copies_of(entry, book)]
        taken = {rule.id for entry in entries if entry.in_place for rule in copies_of(entry, book)}
        # Copies of a rule are replayed once. The runs without it lack every copy.
        rules = {rule.wording: rule for rule in reversed(book.rules) if rule.id not in taken}
        found = (*map(self._of_entry, entries), *map(self._of_rule, reversed(rules.values())))
        return [each for each in found if each.expects]

    def _of_entry(self, entry: Entry) -> Treatment:
        expects, text = (entry.expect,) if entry.expect else (), one_line(entry.text)
        lesson = Treatment(entry.id, entry.version, text, expects, entry.tasks, entry.evidence)
        if not entry.in_place:
            return replace(lesson, procedure=entry.procedure or "")
        if not (copies := copies_of(entry, self.rule_files.book)):
            raise RematchError(f"{entry.in_place} no longer has the rule of {entry.id}; see `rematch check`")
        return self._placed(lesson, copies[0])

    def _of_rule(self, rule: Rule) -> Treatment:
        found = self._expectations.of(rule, self._digests)
        expects = tuple(each.expectation for each in found if each.expectation)
        return self._placed(Treatment(rule.id, rule_version(rule.id, expects), "", expects), rule)

    def _placed(self, lesson: Treatment, rule: Rule) -> Treatment:
        project = self.rule_files.project
        lines = project.document(project.top / rule.source).whole.split("\n")[rule.line - 1 : rule.last_line]
        text = "\n".join(lines).strip()
        book = self.rule_files.book
        copies = (copy for copy in book.rules if copy.own_words == rule.own_words)
        hosts = frozenset(book.hosts_given(rule).union(*map(book.hosts_given, copies)))
        return replace(lesson, text=text, source=rule.source, lines=_lines(rule), rule=rule.id, hosts=hosts)


def _lines(rule: Rule) -> range:
    return range(rule.line, rule.last_line + 1)
