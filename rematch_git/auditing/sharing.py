"""`rematch audit --share`: writes what this clone's sessions showed about the tracked rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from rematch_git.auditing.last_audit import remember_sharing
from rematch_git.auditing.results import LeftOut
from rematch_git.auditing.shareable import Shareable, entries_to_share
from rematch_git.base.errors import RematchError
from rematch_git.base.times import from_epoch
from rematch_git.output.numbers import counted
from rematch_git.store import clock, working_tree
from rematch_git.store.committing import waiting
from rematch_git.store.formats.history_files import CheckFacts
from rematch_git.store.journal import FileKind
from rematch_git.store.location import HISTORY
from rematch_git.store.repository import Repository
from rematch_git.store.team_history import history_file
from rematch_git.workflows.committing import Committed, commit_changes
from rematch_git.workflows.dead_globs import DeadGlobs
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.in_place import rule_files_for
from rematch_git.workflows.rule_evidence import Evidence, RuleEvidence, entry_hash, wording_hash
from rematch_git.workflows.rule_expectations import RuleExpectations

_SESSIONS_IN_FILE = 2_000


@dataclass(frozen=True, slots=True)
class Shared:
    """What was added. `audit --share --json` prints this."""

    sessions: int  # that have new outcomes
    rules: int  # for which they do
    first: datetime | None  # the dates of those sessions
    last: datetime | None
    known: int  # this clone's other sessions, which the shared history has already
    files: tuple[str, ...]
    left_out: tuple[LeftOut, ...]


def share(repo: Repository) -> Shared:
    """Write the outcomes that the shared history lacks into the working tree. Nothing is committed."""
    with repo.lock():
        sharer = _Sharer(repo)
        shared = sharer.write([*sharer.evidence()])
    remember_sharing(repo, sharer.shareable.files_to_commit)
    return shared


def dry_run(repo: Repository) -> Shareable:
    """What `share` would add and hold back."""
    sharer = _Sharer(repo)
    for _ in sharer.evidence():
        pass
    return sharer.shareable


def commit_shared(repo: Repository) -> Committed:
    """Commit the shared history that waits, also from an earlier run with `--no-commit`."""
    return commit_changes(repo, uncommitted_history(repo))


def uncommitted_history(repo: Repository) -> list[str]:
    with repo.lock():
        return [file.path for file in waiting.reconcile(repo) if file.path.startswith(f"{HISTORY}/")]


class _Sharer:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        view = repo.view(personal=False)
        self._entries = entries_to_share(repo)
        if not self._entries:
            raise RematchError(
                "no rule is tracked, so there is nothing to share; type /rematch in your agent, or run "
                "`rematch audit --track`"
            )
        self._files = rule_files_for(repo, self._entries)
        digests = past_sessions(repo, None)
        self._evidence = Evidence(repo, self._files, view, digests)
        if digests and self._evidence.ages.history.shallow:
            raise RematchError(
                "this clone is shallow, so rematch cannot tell which rules past sessions had; "
                "run `git fetch --unshallow`, and share again"
            )
        self._expectations = RuleExpectations(repo, self._files, view)
        self._globs = DeadGlobs(repo, self._files.project.files, lambda: digests)
        self.shareable = Shareable(
            repo, self._files, self._evidence.ages, working_tree.tracked_files(repo.git)
        )

    def evidence(self) -> Iterator[RuleEvidence]:
        """For each check that every clone has. A correction that only this clone has is not used."""
        expectations, checks = self._expectations, set()
        for rule in filter(expectations.is_tracked, self._files.book.rules):
            for expectation, author in expectations.common(rule):
                found = self._evidence.of(expectations.as_meant(rule), expectation, is_plain=author == "code")
                if self.shareable.admits(rule, found) and found.check not in checks:
                    checks.add(found.check)
                    yield found

    def write(self, evidence: Sequence[RuleEvidence]) -> Shared:
        """Sessions that lack the same checks go into one file."""
        lacking, groups = defaultdict(list), defaultdict(list)
        for number, found in enumerate(evidence):
            for session in found.unshared:
                lacking[session].append(number)
        for session, numbers in sorted(lacking.items()):
            groups[tuple(numbers)].append(session)
        changed = [found for found in evidence if found.unshared]
        facts = {found.check: new for found in changed if (new := self._new_facts(found))}
        rules = len({found.reach.rule.wording for found in changed})
        message = f"rematch: share {counted(len(lacking), 'session')} for {counted(rules, 'rule')}"
        files = [
            self._write_file(
                [evidence[n] for n in numbers], sessions[at : at + _SESSIONS_IN_FILE], facts, message
            )
            for numbers, sessions in groups.items()
            for at in range(0, len(sessions), _SESSIONS_IN_FILE)
        ]
        own = evidence[0].own if evidence else {}
        ends = [from_epoch(own[session][0].end) for session in lacking]
        first, last = min(ends, default=None), max(ends, default=None)
        known, left_out = len(own) - len(lacking), tuple(self.shareable.left_out(self._entries))
        return Shared(len(lacking), rules, first, last, known, tuple(files), left_out)

    def _write_file(
        self, checks: list[RuleEvidence], sessions: list[str], facts: dict[str, CheckFacts], message: str
    ) -> str:
        now, names = clock.now(), [found.check for found in checks]
        outcomes = {checks[0].own[name][0]: [found.own[name][1] for found in checks] for name in sessions}
        path, body = history_file(now, names, [facts[name] for name in names if name in facts], outcomes)
        return waiting.write_file(self._repo, path, FileKind.CHANGE, body, message).path

    def _new_facts(self, found: RuleEvidence) -> CheckFacts | None:
        """None if the shared history says as much already, which keeps later files small."""
        assert found.entry
        rule, age, expectation = found.reach.rule, found.reach.age, found.whole.expectation
        means = self._evidence.baselines.means(expectation)
        obeyed = [self._evidence.first_obeyed(found), *(each.first_obeyed for each in found.facts)]
        facts = CheckFacts(
            check=found.check,
            entry=entry_hash(found.entry),
            wording=wording_hash(rule),
            worded=age.worded,
            asked=age.asked,
            means_added=means.added if means else None,
            first_obeyed=min(filter(None, obeyed), default=None),
            came_close=found.came_close(),
            globs_match=found.globs_match or not self._globs.of(rule.text, rule.paths, expectation),
            may_be_older=bool(self._evidence.forerunner(found)),
        )
        return None if facts in found.facts[-1:] else facts
