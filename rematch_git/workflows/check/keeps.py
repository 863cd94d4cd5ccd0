"""Each keep is replayed from the rows that it lists."""

from collections.abc import Iterator
from functools import cached_property

from rematch_git.core.decision import Decision, Status
from rematch_git.core.policy import Policy
from rematch_git.core.review.findings import Finding, Kind, Level
from rematch_git.core.review.keeps import objection, outcomes_in
from rematch_git.core.rows import Row, ref_of, session_of
from rematch_git.store import revisions
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.location import COUNTERS, POLICY
from rematch_git.workflows.check.review import Review


def findings(review: Review) -> Iterator[Finding]:
    known = set(review.old.library.decisions) if review.old and not review.everything else set()
    audit = _Audit(review)
    for path, decision in review.new.decisions_by_path.items():
        if decision.status is Status.KEPT and decision not in known and (found := audit.of(decision, path)):
            yield found


class _Audit:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._git = review.repo.git

    def of(self, keep: Decision, path: str) -> Finding | None:
        review, refs = self._review, set(keep.rows)
        sessions = set(map(session_of, refs))
        present = {ref_of(row): row for session in sessions for row in review.new.ledger.rows_of(session)}
        absent = refs - present.keys()
        if lost := absent and absent - self._removed_rows.keys():
            return self._without_rows(keep, path, len(lost))
        rows = [self._removed_rows[ref] if ref in absent else present[ref] for ref in refs]
        outcomes = outcomes_in(rows, keep.trial)
        cause = objection(keep, outcomes, review.new.library, review.new.policy)
        earlier = self._earlier_policies(keep, path)
        if cause and all(objection(keep, outcomes, review.new.library, policy) for policy in earlier):
            remedy = f"remove this file; `rematch pin {keep.entry}` is the honest way to insist"
            return self._finding(Level.ERROR, Kind.UNSUPPORTED_KEEP, path, cause, remedy)
        if absent:
            cause = f"{len(absent)} of the rows that this keep rests on were committed and later removed"
            remedy = "the keep stands, and `rematch sync` restores rows that a revert removed"
            return review.at_field(Level.NOTICE, Kind.REMOVED_ROWS, path, "rows", cause, remedy)
        return None

    def _without_rows(self, keep: Decision, path: str, count: int) -> Finding:
        cause = f"{count} of the {len(set(keep.rows))} rows that this keep lists are in no sidecar"
        remedy = (
            "run `rematch sync` in the clone that counted them, or remove this file; "
            f"`rematch pin {keep.entry}` is the honest way to insist"
        )
        # In a commit that is still being made, the hook adds the rows after this check.
        level = Level.NOTICE if self._review.staged else Level.ERROR
        return self._finding(level, Kind.UNSUPPORTED_KEEP, path, cause, remedy)

    def _finding(self, level: Level, kind: Kind, path: str, cause: str, remedy: str) -> Finding:
        if revisions.is_shallow(self._git):
            remedy = f"older commits may explain it, and {revisions.UNSHALLOW}; otherwise {remedy}"
        return self._review.at_field(level, kind, path, "rows", cause, remedy)

    @cached_property
    def _removed_rows(self) -> dict[str, Row]:
        """Those of sidecars that the history once had."""
        review = self._review
        removals = revisions.history(self._git, review.heads, COUNTERS, removals=True)
        objects = {change.before for commit in removals for change in commit.changes if change.before}
        files = list(self._git.blobs(objects))
        for head in review.heads:
            tree = review.repo.at(head).tree
            gone = set(revisions.changed_paths(self._git, head, review.tree, COUNTERS))
            listing = {path: stamp for path, stamp in tree.listing(COUNTERS).items() if path in gone}
            files += [data for _, data in tree.read(listing) if isinstance(data, bytes)]
        return {ref_of(row): row for data in files for row in parse_sidecar(data, "")[0]}

    def _earlier_policies(self, keep: Decision, path: str) -> Iterator[Policy]:
        """A keep answers to the policy of its time: when it was decided, or when it was committed."""
        review = self._review
        changes = revisions.history(self._git, review.heads, POLICY)
        before = [commit for commit in changes if commit.at < keep.at]
        added = revisions.history(self._git, review.heads, path)[:1]
        commits = [commit.id for commit in (*before[-1:], *changes[len(before) :], *added)]
        commits += [parent for commit in added for parent in commit.parents]
        for commit_id in commits if added else [*commits, *review.heads]:
            if (view := review.repo.at(commit_id)).has_policy:
                yield view.policy
