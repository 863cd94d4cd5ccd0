"""Gathers what sessions showed about a rule: this clone's own and, for a tracked rule, the team's.

A *check* is a rule in one wording and one file, with one expectation. Shared outcomes are filed under its
hash, so they never pass for those of a rule that has changed since. A rule that has only moved keeps the
outcomes of its earlier checks.
"""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Entry
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.measurement import JudgedSession, Measurement, measure
from rematch_git.expectations.outcomes import Outcome, Outcomes, Seen, verdict_of
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.in_place import copies_of
from rematch_git.rules.rule import Rule, wording
from rematch_git.rules.told import RuleSearch
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.families import UNKNOWN, model_name
from rematch_git.store.formats.history_files import NAME, CheckFacts
from rematch_git.store.repository import Repository
from rematch_git.store.team_history import Judged, TeamHistory, outcome_in
from rematch_git.store.view import View
from rematch_git.workflows.baselines import Baselines, Means, first_obeyed
from rematch_git.workflows.dead_globs import DeadGlobs
from rematch_git.workflows.past_rule_files import PastRuleFiles
from rematch_git.workflows.reach import Reach
from rematch_git.workflows.rule_ages import Age, Ages
from rematch_git.workflows.saved_expectations import SavedExpectations

_ASKING = 10  # characters of a check say what the rule asks, and the rest where it stands


@dataclass(frozen=True, slots=True)
class RuleEvidence:
    check: str
    entry: Entry | None  # the one that tracks the rule with this expectation
    reach: Reach
    whole: Measurement  # this clone's sessions that the rule concerns
    told: Measurement  # those that had it, judged from then on
    own: Judged  # all of this clone's sessions
    outcomes: Outcomes  # those and the team's, each session once
    own_outcomes: Outcomes  # the part of them that this clone has too
    facts: Sequence[CheckFacts]  # what the clones that shared sessions knew, the oldest first
    is_plain: bool  # code read the expectation from the rule's words
    sessions: tuple[Collection[str], ...] = ()  # for a tracked rule, these together are all in `outcomes`
    shared: int = 0  # how many are in the shared history
    unshared: frozenset[str] = frozenset()  # this clone's sessions that it lacks, or has only the start of
    outdated: int = 0  # sessions that were shared only for another check of this rule, and so are left out

    def came_close(self) -> bool:
        """Whether some session would have had an occasion, if the expectation were less narrow."""
        return any(each.came_close for each in self.facts) or self.whole.came_close()

    @property
    def globs_match(self) -> bool:
        """Whether a teammate saw files for all of its globs, perhaps in a session that this clone lacks."""
        return any(each.globs_match for each in self.facts)

    def dead_globs(self, globs: DeadGlobs) -> tuple[str, ...]:
        """Code takes its globs from the rule's words and the repository's files, so it misspells none."""
        rule, drafted = self.reach.rule, None if self.is_plain else self.whole.expectation
        return () if self.globs_match else globs.of(rule.text, rule.paths, drafted)


class Evidence:
    """`files` and `view` are of the same tree. So is the team's `history`, by default."""

    def __init__(
        self,
        repo: Repository,
        files: RuleFiles,
        view: View,
        digests: Sequence[Digest],
        history: TeamHistory | None = None,
    ) -> None:
        self._files, self._view, self.digests = files, view, digests
        self._git = repo.git
        self.history = history or TeamHistory(view.tree)
        self.past = PastRuleFiles(repo, files, digests)
        self.ages = Ages(repo, files)
        self.baselines = Baselines(repo, files)
        self._saved = SavedExpectations(view, files.book)

    def of(self, rule: Rule, expectation: Expectation, *, is_plain: bool) -> RuleEvidence:
        """`is_plain` says that code read the expectation from the rule's words."""
        check, entry = check_of(rule, expectation), self._entry_for(rule, expectation)
        checks = [*self._before_moves(check, rule, entry), check] if entry else []
        facts = self.history.facts(checks)
        age = self.ages.of(rule, expectation, is_plain=is_plain)
        if facts and not age.is_sure:
            age = Age(facts[-1].worded, facts[-1].asked, is_sure=True)
        asks = partial(self.ages.asks, rule=rule, expectation=expectation, is_plain=is_plain)
        reach = Reach(rule, age, RuleSearch(rule, self._files, asks), self.past)
        whole, told, own = self._judged(expectation, reach)
        outcomes = Outcomes.of(own.values())
        found = RuleEvidence(check, entry, reach, whole, told, own, outcomes, outcomes, facts, is_plain)
        if entry:
            return self._with_team(found, entry, checks)
        if earlier := self._saved.reworded(rule):
            return replace(found, outdated=len(self._shared_otherwise(check, rule, earlier) - own.keys()))
        return found

    def forerunner(self, evidence: RuleEvidence) -> str:
        """Names an earlier rule that may have asked the same. Empty if the rule seems to have been new."""
        rule, age, expectation = evidence.reach.rule, evidence.reach.age, evidence.whole.expectation
        if found := self.ages.forerunner(rule, expectation, age, is_plain=evidence.is_plain):
            return f"an earlier rule in {found.source}"
        for repeat in self._saved.repeats_of(rule):
            if self.ages.of(repeat, expectation, is_plain=False).asked < age.asked:
                return f"its older repeat at {repeat.place}"
        return "an earlier rule" if evidence.facts and evidence.facts[-1].may_be_older else ""

    def lacked(self, evidence: RuleEvidence) -> Means | None:
        """What a session needed in order to obey, with the time from which it surely had that."""
        expectation, facts = evidence.whole.expectation, evidence.facts
        if facts and (self.ages.history.shallow or self._git.is_partial_clone):
            means = Means("", added) if (added := facts[-1].means_added) else None
        else:
            means = self.baselines.means(expectation)
        if not means:
            return None
        # A session that did it proves that it could be done, perhaps on a branch that was merged later.
        proofs = [self.first_obeyed(evidence), *(each.first_obeyed for each in facts)]
        return Means(means.name, min([means.added, *filter(None, proofs)]))

    def first_obeyed(self, evidence: RuleEvidence) -> datetime | None:
        whole = evidence.whole
        return first_obeyed(whole.expectation, [each.digest for each in whole.with_occasion()])

    def _before_moves(self, check: str, rule: Rule, entry: Entry) -> list[str]:
        """The shared checks that differ from this one only in a place where the rule no longer stands."""
        shared = self.history.checks_of(entry_hash(entry))
        alike = [each for each in shared if each != check and each.startswith(check[:_ASKING])]
        copies = [each for each in copies_of(entry, self._files.book) if each.id != rule.id] if alike else []
        # A draft may have freed a copy from the globs of its file.
        taken = {_place_hash(each.source, paths) for each in copies for paths in (each.paths, ())}
        return [each for each in alike if each[_ASKING:] not in taken]

    def _entry_for(self, rule: Rule, expectation: Expectation) -> Entry | None:
        entries = (entry for entry in self._saved.tracking(rule) if entry.expect and not entry.personal)
        alike = [entry for entry in entries if entry.expect and entry.expect.demand() == expectation.demand()]
        same = (entry for entry in alike if _unenforced(entry.expect) == _unenforced(expectation))
        return next(same, alike[0] if alike else None)

    def _judged(self, expectation: Expectation, reach: Reach) -> tuple[Measurement, Measurement, Judged]:
        whole, told, outcomes = list[JudgedSession](), list[JudgedSession](), Judged()
        for each in measure(expectation, self.digests).known():
            digest, verdict = each.digest, verdict_of(each.judgement)
            outcome = Outcome(verdict, "outside")
            if reach.covers(digest) and reach.concerns(digest):
                whole.append(each)
                outcome = Outcome(verdict, "untold")
                if digest.start >= reach.age.asked and (start := reach.told(digest)):
                    due_by_end = expectation.settled_at_end
                    part = each.judgement.once_told(start.calls, start.threads, due_by_end=due_by_end)
                    told.append(JudgedSession(digest, part))
                    outcome = Outcome(verdict, verdict_of(part))
            outcomes[digest.session] = self._seen[digest.session], outcome
        return Measurement(expectation, tuple(whole)), Measurement(expectation, tuple(told)), outcomes

    @cached_property
    def _seen(self) -> dict[str, Seen]:
        return {digest.session: _seen(digest) for digest in self.digests}

    def _with_team(self, found: RuleEvidence, entry: Entry, checks: Sequence[str]) -> RuleEvidence:
        """The copy of a session that goes on longest counts. In a tie it is this clone's, then the shared."""
        rule, own, shared = found.reach.rule, found.own, self.history.shared(checks)
        copies, better, unshared = shared.by_id, Judged(), set()
        has_moved = len(checks) > 1
        for session, (seen, outcome) in own.items():
            if not (copy := copies.get(session)) or seen.extent > copy.seen.extent:
                unshared.add(session)
            # A shallow clone has to guess which rules an old session had.
            elif seen.extent < copy.seen.extent or self.ages.history.shallow:
                seen, outcome = copy.seen, outcome_in(copy, checks)
            # In its new place the rule may concern other sessions, as when it is now for some files only.
            elif has_moved and outcome != outcome_in(copy, checks):
                unshared.add(session)
            better[session] = seen, outcome
        counted = self._counted(rule, entry, found.whole.expectation)
        longer = [row for row in counted if not (c := copies.get(row[0].session)) or row[0].end > c.seen.end]
        for seen, outcome in sorted(longer):
            copy = copies.get(seen.session)
            known = better[seen.session][0] if seen.session in own else copy.seen if copy else None
            if not known:
                better[seen.session] = seen, outcome
            elif outcome.had_rule and seen.end > known.end:
                better[seen.session] = seen._replace(start=known.start), outcome
        earlier = self._shared_otherwise(found.check, rule, [entry])
        outcomes = shared.outcomes(checks, better)
        if has_moved and (elsewhere := self._hosts_of_copies(rule, entry)):
            outcomes = outcomes.outside_for(elsewhere)
        return replace(
            found,
            outcomes=outcomes,
            own_outcomes=Outcomes.of(better[session] for session in own),
            sessions=(copies.keys(), better.keys()),
            shared=len(copies),
            unshared=frozenset(unshared),
            outdated=sum(session not in copies and session not in better for session in earlier),
        )

    def _shared_otherwise(self, check: str, rule: Rule, entries: Sequence[Entry]) -> set[str]:
        return self.history.shared_otherwise(
            check, {entry_hash(each) for each in entries}, wording_hash(rule)
        )

    def _counted(self, rule: Rule, entry: Entry, expectation: Expectation) -> list[tuple[Seen, Outcome]]:
        """The rows of each version of the entry that asked the same, whether it was enforced or not."""
        wanted = wording(entry.text), _unenforced(expectation)
        versions = {
            each.version
            for each in self._view.library.life_of(entry.id)
            if each.expect and not each.trigger.stems
            if (wording(each.text), _unenforced(each.expect)) == wanted
            # An entry keeps its own globs when its rule moves to a file that has others.
            if set(each.trigger.paths) in (set(rule.paths), set(entry.trigger.paths))
        }
        rows = [row for version in versions for row in self.history.counted(entry.id, version)]
        if not rows or not (elsewhere := self._hosts_of_copies(rule, entry)):
            return rows
        return [
            (seen, outcome._replace(told="outside") if seen.host in elsewhere else outcome)
            for seen, outcome in rows
        ]

    def _hosts_of_copies(self, rule: Rule, entry: Entry) -> set[str]:
        """A host that loads only a copy of the rule counts for that copy, as its transcripts would."""
        book = self._files.book
        hosts = {host for copy in copies_of(entry, book) for host in book.hosts_given(copy)}
        return hosts - book.hosts_given(rule)


def check_of(rule: Rule, expectation: Expectation) -> str:
    """Users' files hold this hash, so what goes into it can never change."""
    asking = json.dumps([rule.wording, _unenforced(expectation)], sort_keys=True)
    return short_hash(asking, _ASKING) + _place_hash(rule.source, rule.paths)


def _place_hash(source: str, paths: Sequence[str]) -> str:
    return short_hash(json.dumps([source, sorted(paths)]), 6)


def entry_hash(entry: Entry) -> str:
    """An entry's id is made from its rule's commands and paths, so the shared history has only its hash."""
    return short_hash(entry.id, 8)


def wording_hash(rule: Rule) -> str:
    return short_hash(rule.wording, 8)


def _unenforced(expectation: Expectation | None) -> object:
    return expectation and expectation.replacing(enforce=None).fields()


def _seen(digest: Digest) -> Seen:
    model = model_name(digest.model)
    start, end = digest.start.timestamp(), digest.at.timestamp()
    name = model if re.fullmatch(NAME, model) else UNKNOWN
    return Seen(digest.session, digest.host, name, start, end, digest.events)
