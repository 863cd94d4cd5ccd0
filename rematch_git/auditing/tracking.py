"""Tracking a rule: it stays in its file, and gets an entry that counts new sessions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rematch_git.auditing.entries import asks_the_same, result_for
from rematch_git.auditing.results import Audit, Result
from rematch_git.base.errors import RematchError
from rematch_git.entries.approval import approval_hash
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.entries.lint import MODEL_SOURCE
from rematch_git.expectations.forms import Expectation
from rematch_git.output.numbers import counted
from rematch_git.rules.entry_ids import id_for_rule
from rematch_git.rules.in_place import locate_rules
from rematch_git.rules.rule import Rule
from rematch_git.sessions.predicate import Trigger
from rematch_git.store import approvals
from rematch_git.store.formats.expectations import expectation_fields
from rematch_git.store.repository import Repository
from rematch_git.store.shared_files import shared_files
from rematch_git.workflows import lifecycle
from rematch_git.workflows.admit import Admitter
from rematch_git.workflows.committing import Committed, commit_entries
from rematch_git.workflows.in_place import rule_files_for


@dataclass(frozen=True, slots=True)
class Tracked:
    """What became of one rule. `audit --track --json` prints these."""

    outcome: Literal["tracked", "changed", "unchanged", "refused"]
    id: str | None  # the entry's id
    rule: str  # the rule's id in the audit
    place: str
    message: str = ""  # why it was refused, or what else changed

    @property
    def wrote_entry(self) -> bool:
        return self.outcome in ("tracked", "changed")


def track(
    repo: Repository, audit: Audit, names: Sequence[str] = (), enforce: str | None = None
) -> list[Tracked]:
    """Write an entry for each named rule, or else for every rule that has an expectation.

    A name is a rule's id in the audit, or the id of an entry, which then takes its rule's new wording.
    `enforce` is warn, block or off, and None leaves it as it is.
    """
    with repo.lock():
        tracker = _Tracker(repo, audit, enforce)
        results = [tracker.named(name) for name in dict.fromkeys(names)] or list(tracker.trackable())
        if not results:
            raise RematchError("no rule has an expectation to count; `rematch audit --all` lists the rules")
        return [
            tracker.take(result, is_named=bool(names))
            for result in {result.id: result for result in results}.values()
        ]


def commit_tracked(repo: Repository, outcomes: Sequence[Tracked]) -> Committed | None:
    """Commit the entries that `track` wrote, if it wrote any."""
    written = [(each.id, each.place) for each in outcomes if each.id and each.wrote_entry]
    if not written:
        return None
    ids = [entry for entry, _ in written]
    subject = f"rematch: track {ids[0] if len(ids) == 1 else counted(len(ids), 'rule')}"
    body = "".join(f"{entry}: {place}\n" for entry, place in written)
    return commit_entries(repo, ids, f"{subject}\n\n{body}")


class _Tracker:
    def __init__(self, repo: Repository, audit: Audit, enforce: str | None) -> None:
        self._repo, self._audit, self._enforce = repo, audit, enforce
        self._admitter = Admitter(repo)
        entries = [entry for entry in self._library.entries if entry.in_place]
        audited = (Entry("", "", in_place=file.source) for file in audit.files)
        files = rule_files_for(repo, [*entries, *audited])
        shared = shared_files(repo.git)
        self._shared_rules = {(rule.place, rule.text) for rule in files.book.rules if rule.source in shared}
        self._places = locate_rules(entries, files.book)
        self._entries = {
            result.id: entry for entry in entries if (result := result_for(entry, self._places, audit))
        }

    @property
    def _library(self) -> Library:
        return self._admitter.view.library

    def trackable(self) -> Iterator[Result]:
        """One result for each thing that the rules ask. What a person has retired stays retired."""
        library, seen = self._library, set()
        for result in sorted(self._audit.results, key=lambda result: result.id not in self._entries):
            if result.expectation and self._is_shared(result.rule) and not result.gone:
                entry, demand = self._entries.get(result.id), (result.expectation.demand(), result.rule.paths)
                if demand not in seen and not (entry and library[entry.id].status.archived):
                    yield result
                seen.add(demand)

    def named(self, name: str) -> Result:
        if name not in self._places:
            return self._audit.named(name)
        entry = self._library[name].entry
        if not (result := result_for(entry, self._places, self._audit)):
            unclear = f"it is not clear which rule {name} tracks; give that rule's id"
            raise RematchError(self._places[name].trouble(name) or unclear)
        self._entries[result.id] = entry
        return result

    def take(self, result: Result, *, is_named: bool) -> Tracked:
        rule, entry = result.rule, self._entries.get(result.id)
        refused = Tracked("refused", None, result.id, rule.place)
        if not self._is_shared(rule):
            return replace(
                refused, message=f"Git does not share {rule.source}, and an entry would publish it"
            )
        if is_named and self._enforce in ("warn", "block") and not result.record.can_be_enforced:
            return replace(refused, message="a hook cannot enforce its expectation; leave out --enforce")
        try:
            tracked = self._update(entry, result) if entry else self._add(result)
        except RematchError as error:
            return replace(refused, message=str(error))
        entry = self._library[tracked.id or ""].entry
        if self._enforce == "block" and (bound := approval_hash(entry)):
            approvals.record(self._repo, entry.id, bound)  # the user has just asked for this block
        return tracked

    def _add(self, result: Result) -> Tracked:
        if not result.expectation:
            how = f"`rematch audit --rule {result.id} --never COMMAND` is one way to give it one"
            raise RematchError(f"it has no expectation, so there is nothing to count; {how}")
        library, rule = self._library, result.rule
        taken = {*(each.id for each in library.entries), *library.unreadable}
        entry = Entry(
            id=id_for_rule(rule, result.expectation, taken, is_plain=result.expects.author == "code"),
            text=rule.text,
            in_place=rule.source,
            trigger=Trigger(paths=rule.paths),
            expect=self._enforced(result.expectation),
            source=_source(result),
        )
        if refusal := self._admitter.admit(entry).refusal:
            raise RematchError(refusal.message)
        return Tracked("tracked", entry.id, result.id, rule.place)

    def _update(self, entry: Entry, result: Result) -> Tracked:
        """Give an entry its rule's present file, wording and expectation, and revive it if it was retired."""
        rule, message = result.rule, ""
        is_reworded = self._places[entry.id].state == "reworded"
        new = replace(entry, in_place=rule.source, text=rule.text if is_reworded else entry.text)
        present = entry.expect and entry.expect.replacing(enforce=None).fields()
        wanted = result.expectation and result.expectation.fields()
        is_corrected = result.expects.author == "user" and present != wanted
        asks_something_else = new.text != entry.text and not asks_the_same(entry, result)
        if result.expectation and (is_corrected or asks_something_else):
            new = replace(new, expect=result.expectation, source=_source(result))
            lapsed = entry.enforcement and self._enforce is None
            message = "its expectation is new, so not enforced" if lapsed else "its expectation is new"
        new = replace(new, expect=new.expect and self._enforced(new.expect))
        changes: dict[str, object] = {
            key: expectation_fields(new.expect) if key == "expect" else getattr(new, key)
            for key in ("text", "in_place", "expect", "source")
            if getattr(new, key) != getattr(entry, key)
        }
        if changes:
            lifecycle.change_entry(self._repo, entry.id, changes, f"rematch: edit {entry.id}")
            self._admitter.view = self._repo.view()
        if self._library[entry.id].status.archived:
            lifecycle.revive(self._repo, entry.id)
            self._admitter.view = self._repo.view()
            return Tracked("tracked", entry.id, result.id, rule.place, message)
        return Tracked("changed" if changes else "unchanged", entry.id, result.id, rule.place, message)

    def _enforced(self, expect: Expectation) -> Expectation:
        if self._enforce is None or not expect.can_be_enforced:
            return expect
        return expect.replacing(enforce=self._enforce if self._enforce in ("warn", "block") else None)

    def _is_shared(self, rule: Rule) -> bool:
        """Whether the rule stands in a file of the repository that is neither ignored nor personal."""
        return (rule.place, rule.text) in self._shared_rules


def _source(result: Result) -> str | None:
    return MODEL_SOURCE if result.expects.author == "model" else None
