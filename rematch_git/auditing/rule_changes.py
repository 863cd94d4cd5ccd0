"""Finds the commit that last moved, reworded or enforced a rule, and measures whether that held."""

from bisect import bisect_left
from datetime import datetime
from functools import cache

from rematch_git.auditing.results import ChangeKind, ChangeOutcome, RuleChange
from rematch_git.base.times import from_epoch
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.measurement import Breaks, has_fallen
from rematch_git.expectations.outcomes import Outcomes
from rematch_git.rules.findings import ENOUGH_SESSIONS
from rematch_git.rules.in_place import locate_rules
from rematch_git.rules.rule import Rule, Rulebook, wording
from rematch_git.store.repository import Repository
from rematch_git.store.revisions import find_commit, last_commit_changing
from rematch_git.workflows.rule_ages import Age, Ages

_Commit = tuple[datetime, ChangeKind, str]


class RuleChanges:
    def __init__(self, repo: Repository, book: Rulebook, ages: Ages) -> None:
        self._git = repo.git.offline()
        self._ages = ages
        self._wording = cache(lambda blob: wording(ages.text_of(blob)))
        view = repo.view()
        entries = [t.entry for t in view.library if t.entry.in_place and not t.status.archived]
        places = locate_rules(entries, book) if any(entry.enforcement for entry in entries) else {}
        self._enforcing = {
            (places[entry.id].place, entry.expect.demand()): view.entry_paths[entry.id]
            for entry in entries
            if entry.expect and entry.enforcement and places[entry.id].state == "held"
        }

    def latest(self, rule: Rule, expectation: Expectation, age: Age, outcomes: Outcomes) -> RuleChange | None:
        """None unless the rule applied in some session before the change.

        Every session counts, whether or not it got the rule, because a move can hide a rule from the agent.
        """
        if not outcomes:
            return None
        changes = [each for each in (self._edit(rule, age), self._enforcement(rule, expectation)) if each]
        if not changes:
            return None
        at, kind, commit = max(changes)
        before, since = outcomes.between(age.asked, at), outcomes.between(max(age.asked, at))
        was = before.on(since.with_occasion().hosts).breaks
        if not was.sessions:
            return None
        outcome, revert = _outcome(was, since.breaks), None
        if outcome == "worse":
            is_merge = find_commit(self._git, f"{commit}^2")
            revert = f"git revert {'-m 1 ' if is_merge else ''}{commit[:12]}"
        return RuleChange(kind, commit, at, was, since.breaks, outcome, revert)

    def _edit(self, rule: Rule, age: Age) -> _Commit | None:
        versions, words = self._ages.versions, wording(rule.own_words)

        def has_it(number: int, name: str) -> bool:
            blob = versions[number].blobs.get(name)
            return blob is not None and words in self._wording(blob)

        if not versions or not has_it(-1, rule.source):
            return None
        first = bisect_left(range(len(versions)), True, key=lambda number: has_it(number, rule.source))
        if not first:  # also where a shallow clone ends
            return None
        version, earlier = versions[first], versions[first - 1].blobs
        edited = (name for name, blob in earlier.items() if versions[-1].blobs.get(name) != blob)
        if any(has_it(first - 1, name) and not has_it(-1, name) for name in edited):
            return version.at, "moved", version.commit
        is_new = (age.arrived or age.asked) >= version.at
        is_copy = any(has_it(first - 1, name) for name in earlier)
        return None if is_new or is_copy else (version.at, "reworded", version.commit)

    def _enforcement(self, rule: Rule, expectation: Expectation) -> _Commit | None:
        path = self._enforcing and self._enforcing.get((rule.place, expectation.demand()))
        if not path or not (found := last_commit_changing(self._git, "enforce:", path)):
            return None
        commit, seconds = found
        return from_epoch(seconds), "enforced", commit


def _outcome(before: Breaks, since: Breaks) -> ChangeOutcome:
    if has_fallen(since, before):
        return "worse"
    is_no_higher = since.broken * before.sessions <= before.broken * since.sessions
    return "held" if since.sessions >= ENOUGH_SESSIONS and is_no_higher else "unclear"
