"""Gives each rule its expectations.

The user's correction in this clone comes first, then what is saved in Git, what code reads, and a model's.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.entries.lint import MODEL_SOURCE
from rematch_git.expectations.forms import Expectation
from rematch_git.rules.coverage import Coverage
from rematch_git.rules.english.reader import MOST_PER_RULE, expectations_in, kind_of_rule
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.folders import Folders
from rematch_git.rules.rule import Kind, Rule
from rematch_git.rules.rule_expectation import Author, RuleExpectation
from rematch_git.rules.trial import trial_fault
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.saved_expectations import SavedExpectations

Fields = dict[str, Any]
_Parts = tuple[Expectation | None, Author | None, str]  # the fields of a RuleExpectation after its id
_COMPILED = "compiled-rule"  # by the hash of a rule's words, a model's reply
_CORRECTED = "corrected-rule"  # by id, the user's expectation; empty where they rejected it


class RuleExpectations:
    def __init__(self, repo: Repository, files: RuleFiles, view: View | None = None) -> None:
        """Give the `view` of the files' revision, if they are not those of the working tree."""
        self._repo = repo
        self._files = files
        self._plain = {rule.id: expectations_in(rule, files.contents) for rule in files.book.rules}
        self._folders = Folders((rule, self._plain[rule.id]) for rule in files.book.rules)
        self._saved = SavedExpectations(view or repo.view(), files.book)
        self._compiled = repo.journal.all(_COMPILED, list[Fields])
        self._corrected = repo.journal.all(_CORRECTED, Fields)

    def of(self, rule: Rule, digests: Sequence[Digest]) -> list[RuleExpectation]:
        """Return the rule's expectations, or a single empty one.

        Those from a model are first tested on `digests`.
        """
        if original := self.original_of(rule):
            return [self._as_corrected(RuleExpectation(rule.id, same_as=original.id))]
        found = self._read_or_saved(rule) or list(self._tried(rule, digests)) or [(None, None, "")]
        ids = [rule.id, *(f"{rule.id}-{number}" for number in range(2, len(found) + 1))]
        return [
            self._as_corrected(RuleExpectation(name, *parts)) for name, parts in zip(ids, found, strict=True)
        ]

    def checks(self, rule: Rule) -> list[Expectation]:
        """The rule's expectations that every clone has."""
        return [each for each, _ in self.common(rule)]

    def common(self, rule: Rule) -> list[tuple[Expectation, Author | None]]:
        """The rule's expectations that every clone has, each with its author."""
        found = [] if self.original_of(rule) else self._read_or_saved(rule)
        return [(each, author) for each, author, _ in found if each]

    def is_tracked(self, rule: Rule) -> bool:
        return bool(self._saved.tracking(rule))

    def original_of(self, rule: Rule) -> Rule | None:
        """The checked rule that this one only repeats."""
        repeated = self._saved.repeated_by
        # Two branches may have made two rules repeats of each other. Then both keep their own checks.
        return next(
            (each for each in repeated(rule) if not repeated(each) and self._read_or_saved(each)), None
        )

    def as_meant(self, rule: Rule) -> Rule:
        """The rule without its file's scope, if a saved draft says that it holds everywhere."""
        is_freed = self._saved.tracking(rule) and self._saved.holds_everywhere(rule)
        return replace(rule, paths=()) if is_freed else rule

    def sharing(self, expectation: Expectation) -> list[Rule]:
        """The rules that have a check which asks the same."""
        return self._by_demand.get(expectation.demand(), [])

    @cached_property
    def _by_demand(self) -> dict[object, list[Rule]]:
        rules: dict[object, list[Rule]] = defaultdict(list)
        for rule in self._files.book.rules:
            for each in self.checks(rule):
                rules[each.demand()].append(rule)
        return rules

    def confined(self, rule: Rule, expectation: Expectation) -> Expectation:
        """Limit a draft to the folders in which its rule holds, unless it names folders itself."""
        is_placed = any(each.within or each.outside for each in expectation.patterns.values())
        return expectation if is_placed else self._folders.confine(rule, expectation)

    def is_open(self, rule: Rule) -> bool:
        """Whether it is an instruction that has no expectation, and that nobody has skipped or rejected."""
        is_known = self._plain[rule.id] or rule.id in self._corrected or self._saved.is_settled(rule)
        if is_known or self.original_of(rule):
            return False
        return kind_of_rule(rule) == "instruction"

    def kind_of(self, rule: Rule, found: Sequence[RuleExpectation]) -> Kind:
        """Whoever checked, repeated or skipped a line took it for an instruction. `found` is from `of`."""
        is_named = any(each.expectation or each.same_as for each in found) or self._is_skipped(rule)
        return "instruction" if is_named else kind_of_rule(rule)

    def copies(self, found: Mapping[Rule, Sequence[RuleExpectation]]) -> dict[str, str]:
        """For each rule that has the words and the checks of an earlier one, that rule. Both are ids."""
        firsts: dict[object, str] = {}
        copies = {}
        for rule, own in found.items():
            if checks := frozenset(each.expectation for each in own if each.expectation):
                words = frozenset(entry.id for entry in self._saved.tracking(rule)) or rule.wording
                copies[rule.id] = firsts.setdefault((words, self.as_meant(rule).paths, checks), rule.id)
        return {copy: first for copy, first in copies.items() if copy != first}

    def coverage(self, found: Mapping[Rule, Sequence[RuleExpectation]] | None = None) -> Coverage:
        """`found` has what `of` gave for each rule, if the caller has that."""
        found = {rule: self.of(rule, ()) for rule in self._files.book.rules} if found is None else found
        copies, counts = self.copies(found), Counter[str]()
        for rule, own in found.items():
            if self.kind_of(rule, own) != "instruction":
                continue
            if rule.id in copies or own[0].same_as:
                counts["repeats"] += 1
            elif any(each.expectation for each in own):
                counts["checked"] += 1
            else:
                counts["skipped" if self._is_skipped(rule) else "open"] += 1
            is_listed = self._plain[rule.id] or kind_of_rule(rule) == "instruction"
            counts["added"] += not is_listed
        return Coverage(**counts)

    def _is_skipped(self, rule: Rule) -> bool:
        return self._saved.skip_reason(rule) is not None

    def uncompiled(self) -> list[Rule]:
        """The instructions that have no expectation, and that no model was asked about yet."""
        return [
            rule for rule in self._files.book.rules if self.is_open(rule) and _key(rule) not in self._compiled
        ]

    def _read_or_saved(self, rule: Rule) -> list[_Parts]:
        """A saved expectation takes the place of one that code reads and that asks the same.

        Code's other readings stay only if fewer are saved, and none of those came from a draft. Drafts give
        all the expectations of their rule, so a skip leaves it none.
        """
        if not self._saved.tracking(rule) and self._saved.skip_reason(rule) is not None:
            return []
        plain = [self._folders.confine(rule, each) for each in self._plain[rule.id]]
        demands = [each.demand() for each in plain]
        saved: list[tuple[Expectation, Author]] = []
        for entry in self._saved.tracking(rule):
            assert entry.expect
            expectation = entry.expect.replacing(enforce=None)
            if entry.source == MODEL_SOURCE:
                saved.append((expectation, "model"))
            elif expectation.demand() in demands:  # an entry from 0.2.0 does not name its folders
                saved.append((self.confined(rule, expectation), "code"))
            else:
                saved.append((expectation, "user"))
        if len(saved) < len(plain) and all(author != "model" for _, author in saved):
            asked = [each.demand() for each, _ in saved]
            saved += [(each, "code") for each in plain if each.demand() not in asked]
        # Code's order gives the ids, which the user's corrections refer to.
        saved.sort(key=lambda pair: [*demands, pair[0].demand()].index(pair[0].demand()))
        return [(each, author, "") for each, author in saved]

    def _tried(self, rule: Rule, digests: Sequence[Digest]) -> Iterator[_Parts]:
        for fields in self._compiled.get(_key(rule), [])[:MOST_PER_RULE]:
            try:
                # Only the user decides on enforcement.
                expectation = _checked({k: v for k, v in fields.items() if v and k != "enforce"})
                expectation = self._folders.confine(rule, expectation)
                fault = trial_fault(rule, expectation, self._files.contents, digests)
            except RematchError as error:
                fault = str(error)
            yield (
                (None, None, f"The model's expectation was dropped: {fault}")
                if fault
                else (expectation, "model", "")
            )

    def _as_corrected(self, found: RuleExpectation) -> RuleExpectation:
        if (fields := self._corrected.get(found.id)) is None:
            return found
        if fields:
            return RuleExpectation(found.id, Expectation.of(fields), "user")
        return RuleExpectation(found.id, dropped="You rejected its expectation")


def correct(repo: Repository, rule_id: str, expectation: Expectation | None) -> None:
    """Give a rule the user's own expectation, or none. It lasts in this clone until the rule is reworded."""
    fields = expectation.fields() if expectation else {}
    fields.pop("enforce", None)
    repo.journal.put(_CORRECTED, rule_id, _checked(fields).fields() if fields else {})


def keep_in_clone(repo: Repository, answers: Mapping[Rule, list[Fields]]) -> None:
    """Store a model's expectations for these rules. They last until a rule is reworded, or one is saved."""
    with repo.journal.transaction():
        for rule, expectations in answers.items():
            repo.journal.put(_COMPILED, _key(rule), expectations)


def uncorrect(repo: Repository, rule_id: str) -> None:
    repo.journal.remove(_CORRECTED, rule_id)


def _checked(fields: Fields) -> Expectation:
    from rematch_git.store.formats.expectations import checked_expectation  # it imports the slow jsonschema

    return checked_expectation(fields)


def _key(rule: Rule) -> str:
    return short_hash("\n".join([*rule.headings[-1:], rule.text, *rule.paths]), 16)
