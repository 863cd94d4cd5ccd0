"""The rules and the sessions that `todo`, `try` and `save` work on. Each is read once, when it is needed."""

from difflib import get_close_matches
from functools import cached_property

from rematch_git.base.errors import RematchError
from rematch_git.hosts.transcripts import no_garbage_collection
from rematch_git.rules.rule import Rule
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.store.shared_files import shared_files
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.in_place import rule_files_for
from rematch_git.workflows.moved_rules import with_moved_rules
from rematch_git.workflows.rule_expectations import RuleExpectations
from rematch_git.workflows.saved_expectations import SavedExpectations


class Project:
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.view = repo.view()
        # Of a page, the audit reads only the rules that moved there. A check of any other would never show.
        self.files = with_moved_rules(repo, rule_files_for(repo, self.view.library.entries, with_pages=False))
        self.saved = SavedExpectations(self.view, self.files.book)
        self._by_id = {rule.id: rule for rule in self.files.book.rules}
        self._shared = shared_files(repo.git)

    @cached_property
    def expectations(self) -> RuleExpectations:
        return RuleExpectations(self.repo, self.files)

    @cached_property
    def sessions(self) -> list[Digest]:
        """Every past session that has steps."""
        return [digest for digest in self.all_sessions if digest.steps]

    @cached_property
    def all_sessions(self) -> list[Digest]:
        with no_garbage_collection():
            return past_sessions(self.repo, None)

    @property
    def rules(self) -> list[Rule]:
        """The rules that can be tracked. Tracking a personal rule would publish it."""
        return [rule for rule in self.files.book.rules if rule.source in self._shared]

    def rule(self, name: str) -> Rule:
        """`name` is a rule's id, or its file and one of its lines, as in `CLAUDE.md:44`."""
        if not (rule := self._by_id.get(name) or self._at(name)):
            raise RematchError(f"there is no rule {name}; {self._remedy(name)}")
        if rule.source not in self._shared:
            raise RematchError(f"Git does not share {rule.source}, and saving would publish it; leave it out")
        return rule

    def _at(self, place: str) -> Rule | None:
        rules, line = self._rules_and_line(place)
        return next((rule for rule in rules if rule.line <= line <= rule.last_line), None)

    def _rules_and_line(self, place: str) -> tuple[list[Rule], int]:
        """The rules of the file in `FILE:LINE`, and that line. There are none if it names no line."""
        source, _, line = place.rpartition(":")
        if not (line.isdecimal() and len(line) < 10):
            return [], 0
        return [rule for rule in self.files.book.rules if rule.source == source], int(line)

    def _remedy(self, name: str) -> str:
        if not (source := name.rpartition(":")[0]):
            close = get_close_matches(name, self._by_id, 1, 0.8)
            return f"did you mean {close[0]}?" if close else "`rematch expect todo` lists the ids"
        file = self.files.book.file(source)
        rules, line = self._rules_and_line(name)
        if not (file and rules):
            return "give a rule file's path from the top, and the line of the rule's words"
        nearest = min(rules, key=lambda rule: min(abs(rule.line - line), abs(rule.last_line - line)))
        page = (
            "only the rules that moved to that page from a rule file can be checked, and "
            if file.is_page
            else ""
        )
        return f"{page}the nearest is {nearest.place}"
