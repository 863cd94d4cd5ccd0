"""The record of each tracked rule, for `report`, `diff` and `trim --check`. The figures are the audit's."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from rematch_git.expectations.forms import Ban
from rematch_git.expectations.measurement import OwnPart, sees_obeying
from rematch_git.expectations.wording import in_words
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.findings import RuleRecord, finding_of
from rematch_git.rules.in_place import copies_of_each
from rematch_git.rules.rule import Rule
from rematch_git.rules.shortening import shortened
from rematch_git.rules.stale.name import share_of
from rematch_git.rules.team_record import TeamRecord
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.store.team_history import TeamHistory
from rematch_git.store.view import View
from rematch_git.workflows.before_and_since import divide, effect_of
from rematch_git.workflows.dead_globs import DeadGlobs
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.in_place import rule_files_for, tracked
from rematch_git.workflows.rule_evidence import Evidence
from rematch_git.workflows.rule_expectations import RuleExpectations


def records_before(repo: Repository, base: str, rules: Iterable[Rule], later: View) -> list[TeamRecord]:
    """The records of those rules of the commit `base` that were tracked. `later` may know more sessions."""
    view, places = repo.at(base), {(rule.source, rule.line) for rule in rules}
    if not places or not (entries := [trial.entry for trial in tracked(view.library)]):
        return []
    files = rule_files_for(repo, entries, base)
    wanted = [rule for rule in files.book.rules if (rule.source, rule.line) in places]
    expectations = RuleExpectations(repo, files, view)
    if not any(map(expectations.is_tracked, wanted)):
        return []
    digests = past_sessions(repo, None)
    evidence = Evidence(repo, files, view, digests, TeamHistory(later.tree, view.tree))
    return list(_records(repo, files, wanted, expectations, evidence))


def records_in_git(repo: Repository, view: View) -> list[TeamRecord]:
    """The records of all tracked rules, without this clone's transcripts."""
    if not (entries := [trial.entry for trial in tracked(view.library)]):
        return []
    files, digests = rule_files_for(repo, entries), list[Digest]()
    evidence = Evidence(repo, files, view, digests)
    return list(_records(repo, files, files.book.rules, RuleExpectations(repo, files, view), evidence))


def records_at(
    repo: Repository, view: View, revision: str | None, only: Collection[str] | None = None
) -> list[TeamRecord]:
    """The records of the rules that a revision tracks, or `only` of these entries' rules."""
    entries = [trial.entry for trial in tracked(view.library)]
    files = rule_files_for(repo, entries, revision)
    copies = copies_of_each((entry for entry in entries if only is None or entry.id in only), files.book)
    rules = list({rule.id: rule for rules in copies.values() for rule in rules}.values())
    evidence = Evidence(repo, files, view, past_sessions(repo, None))
    return list(_records(repo, files, rules, RuleExpectations(repo, files, view), evidence))


def _records(
    repo: Repository,
    files: RuleFiles,
    rules: Sequence[Rule],
    expectations: RuleExpectations,
    evidence: Evidence,
) -> Iterator[TeamRecord]:
    rules = list(filter(expectations.is_tracked, rules))
    stale = files.stale().names
    globs = DeadGlobs(repo, files.project.files, lambda: evidence.digests)
    for rule in rules:
        common = expectations.common(rule)
        for at, (expectation, author) in enumerate(common):
            found = evidence.of(expectations.as_meant(rule), expectation, is_plain=author == "code")
            if not found.entry:
                continue
            division = divide(found, evidence)
            before, since = division.breaks(found.outcomes)
            gone = stale.get(rule.id, ())
            if len(common) > 1:
                gone = share_of(gone, in_words(shortened(expectation)), is_first=not at)
            record = RuleRecord(
                found.entry.id,
                since=since,
                given_to=len(division.since(found.outcomes)),
                improved=effect_of(found, evidence, division).improved,
                may_miss=author == "model" and not since.sessions and found.came_close(),
                is_ban=isinstance(expectation, Ban),
                sees_obeying=sees_obeying(expectation),
                dead_globs=found.dead_globs(globs),
                is_stale=bool(gone),
            )
            yield TeamRecord(
                entry=found.entry.id,
                rule=rule.id,
                source=rule.source,
                line=rule.line,
                finding=finding_of(record).name,
                before=before,
                since=since,
                given_to=record.given_to,
                own=OwnPart(*division.breaks(found.own_outcomes)),
                shared=found.shared,
            )
