"""Adopting rules from the audit as entries in place. Nothing here commits, or edits a rule file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rematch_git.core.approval import approval_hash
from rematch_git.core.entry import Entry
from rematch_git.core.errors import RematchError
from rematch_git.core.expect.expectation import Ban, Content, Expectation
from rematch_git.core.learning.derive import free_id, id_for
from rematch_git.core.lint import MODEL_SOURCE
from rematch_git.core.predicate import Trigger
from rematch_git.core.rulebook.adopted import asks_the_same, row_of
from rematch_git.core.rulebook.audited import Audit, AuditedRule
from rematch_git.core.rulebook.in_place import whereabouts
from rematch_git.core.rulebook.rules import Rule
from rematch_git.core.steps import Action
from rematch_git.core.words import words
from rematch_git.rules.english.reader import demand_of
from rematch_git.store import approvals
from rematch_git.store.formats.expectations import expectation_fields
from rematch_git.store.repository import Repository
from rematch_git.workflows import lifecycle
from rematch_git.workflows.admit import admit, past_sessions
from rematch_git.workflows.audit import rule_named
from rematch_git.workflows.in_place import rule_files_for


@dataclass(frozen=True, slots=True)
class Tracked:
    outcome: Literal["tracked", "changed", "unchanged", "refused"]
    id: str | None  # the entry's
    rule: str  # its id in the audit
    place: str
    message: str = ""  # why it was refused, or what else changed


def track(
    repo: Repository, audit: Audit, names: Sequence[str] = (), enforce: str | None = None
) -> list[Tracked]:
    """A name is a rule's id in the audit, or the id of an entry in place, which then follows a new wording.

    Without names, every rule that has an expectation. `enforce` is warn, block or off; None changes nothing.
    """
    with repo.lock():
        adoption = _Adoption(repo, audit, enforce)
        rows = [adoption.row_for(name) for name in dict.fromkeys(names)] or list(adoption.measured())
        return [adoption.take(row) for row in {row.id: row for row in rows}.values()]


class _Adoption:
    def __init__(self, repo: Repository, audit: Audit, enforce: str | None) -> None:
        self._repo, self._audit, self._enforce = repo, audit, enforce
        entries = [entry for entry in repo.view().library.entries if entry.in_place]
        audited = (Entry("", "", in_place=file.source) for file in audit.files)
        files = rule_files_for(repo, [*entries, *audited])
        self._shared = set(files.project.files)
        self._rules = {(rule.source, rule.line): rule for rule in files.book.rules}
        self._found = whereabouts(entries, files.book)
        self._owners = {
            row.id: entry for entry in entries if (row := row_of(entry, self._found, self._audit))
        }
        self._past = past_sessions(repo)

    def measured(self) -> Iterator[AuditedRule]:
        """One for each demand. What a person has retired stays so."""
        library, seen = self._repo.view().library, set()
        for row in sorted(self._audit.rules, key=lambda row: row.id not in self._owners):
            rule, owner = self._rule(row), self._owners.get(row.id)
            if row.expect and rule and row.source in self._shared and not row.gone:
                demand = demand_of(Expectation.of(row.expect)), rule.paths
                if demand not in seen and not (owner and library[owner.id].status.archived):
                    yield row
                seen.add(demand)

    def row_for(self, name: str) -> AuditedRule:
        if name not in self._found:
            return rule_named(self._audit, name)
        entry = self._repo.view().library[name].entry
        if not (row := row_of(entry, self._found, self._audit)):
            several = "names no one rule of the audit; give that rule's id"
            raise RematchError(self._found[name].trouble(name) or f"{name} {several}")
        self._owners[row.id] = entry
        return row

    def take(self, row: AuditedRule) -> Tracked:
        result = Tracked("refused", None, row.id, f"{row.source}:{row.line}")
        rule, owner = self._rule(row), self._owners.get(row.id)
        if not rule or row.source not in self._shared:
            return replace(result, message=f"Git does not share {row.source}, and an entry would publish it")
        try:
            result = self._follow(owner, row, rule, result) if owner else self._add(row, rule, result)
        except RematchError as error:
            return replace(result, message=str(error))
        entry = self._repo.view().library[result.id or ""].entry
        if self._enforce == "block" and (bound := approval_hash(entry)):
            approvals.record(self._repo, entry.id, bound)  # the user has just asked for this block
        return result

    def _add(self, row: AuditedRule, rule: Rule, result: Tracked) -> Tracked:
        if not row.expect:
            how = f"`rematch audit --rule {row.id} --never COMMAND` is one way to give it one"
            raise RematchError(f"it has no expectation, so there is nothing to count; {how}")
        library, expect = self._repo.view().library, Expectation.of(row.expect)
        entry = Entry(
            id=_id_for(rule, expect, {*(each.id for each in library.entries), *library.unreadable}),
            text=rule.text,
            in_place=rule.source,
            trigger=Trigger(paths=rule.paths),
            expect=self._enforced(expect),
            source=MODEL_SOURCE if row.expect_by == "model" else None,
        )
        if refusal := admit(self._repo, entry, past=self._past).refusal:
            raise RematchError(refusal.message)
        return replace(result, outcome="tracked", id=entry.id)

    def _follow(self, entry: Entry, row: AuditedRule, rule: Rule, result: Tracked) -> Tracked:
        new = replace(entry, in_place=rule.source)
        if self._found[entry.id].state == "reworded":
            new = replace(new, text=rule.text)
        is_corrected = row.expect_by == "user" and not _expects_just(entry, row)
        if row.expect and (is_corrected or (new.text != entry.text and not asks_the_same(entry, row))):
            source = MODEL_SOURCE if row.expect_by == "model" else None
            new = replace(new, expect=Expectation.of(row.expect), source=source)
            lapsed = entry.enforcement and self._enforce is None
            result = replace(result, message="its expectation is new" + ", so not enforced" * bool(lapsed))
        new = replace(new, expect=new.expect and self._enforced(new.expect))
        changes: dict[str, object] = {
            key: expectation_fields(new.expect) if key == "expect" else getattr(new, key)
            for key in ("text", "in_place", "expect", "source")
            if getattr(new, key) != getattr(entry, key)
        }
        if changes:
            lifecycle.change_entry(self._repo, entry.id, changes, f"rematch: edit {entry.id}")
        if self._repo.view().library[entry.id].status.archived:
            lifecycle.revive(self._repo, entry.id)
            return replace(result, outcome="tracked", id=entry.id)
        return replace(result, outcome="changed" if changes else "unchanged", id=entry.id)

    def _enforced(self, expect: Expectation) -> Expectation:
        if self._enforce is None:
            return expect
        return expect.replacing(enforce=self._enforce if self._enforce in ("warn", "block") else None)

    def _rule(self, row: AuditedRule) -> Rule | None:
        return self._rules.get((row.source, row.line or 1))


def _expects_just(entry: Entry, row: AuditedRule) -> bool:
    return entry.expect is not None and entry.expect.replacing(enforce=None).fields() == row.expect


def _id_for(rule: Rule, expect: Expectation, taken: set[str]) -> str:
    """After its command where it has one, since one rule may name several."""
    asked = expect.subject
    if asked.action is not Action.RUN or isinstance(expect, Content):
        return id_for(rule.own_words, taken)

    def named(command: str) -> list[str]:
        return [word for part in command.split() for word in words(part.partition("|")[0]) if word != "run"]

    parts = (["no"] if isinstance(expect, Ban) else []) + named(asked.values[0])[:4]
    if due := expect.patterns.get("before"):
        parts += ["before", *named(due.values[0])[-1:]]
    name = "-".join(parts)[:56]
    return free_id(name, taken) if name.isascii() and name else id_for(rule.own_words, taken)
