"""Checking that rematch would really keep, retire or shelve an entry on the rows that a decision lists."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain

from rematch_git.entries.deciding.verifying import is_verdict, objection
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.policy import Policy
from rematch_git.entries.rows import UNNAMED, Row, ref_of, session_of
from rematch_git.reviewing.check.review import Review
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store import clock, revisions
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.location import COUNTERS, POLICY


def findings(review: Review) -> Iterator[CheckFinding]:
    known = set(review.old.library.decisions) if review.old and not review.everything else set()
    audit = _Audit(review)
    for path, decision in review.new.decisions_by_path.items():
        if is_verdict(decision) and decision not in known and (found := audit.of(decision, path)):
            yield found


def was_unsupported(review: Review, decision: Decision, path: str) -> bool:
    """Whether the commit that is compared with would fail the check for this decision."""
    assert review.start
    before = Review(review.repo, review.start, [review.start], None)
    return is_verdict(decision) and bool((found := _Audit(before).of(decision, path)) and found.is_error)


class _Audit:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._git = review.repo.git

    def of(self, decision: Decision, path: str) -> CheckFinding | None:
        review, refs = self._review, set(decision.rows)
        present = review.new.ledger.rows_named(refs)
        # Removing a private branch name changes a row's reference, so such rows are looked up by session.
        unnamed = {
            ref: rows
            for ref in refs - present.keys()
            if (rows := [row for row in review.new.ledger.rows_of(session_of(ref)) if row.branch == UNNAMED])
        }
        absent = refs - present.keys() - unnamed.keys()
        is_keep = decision.status is Status.KEPT
        kind = FindingKind.UNSUPPORTED_KEEP if is_keep else FindingKind.UNSUPPORTED_ENDING
        by_hand = f"`rematch {'pin' if is_keep else 'retire'} {decision.entry}`"
        remove = f"remove this file, and use {by_hand} if you want to decide by hand"
        if lost := absent and absent - self._removed_rows.keys():
            cause = f"{len(lost)} of the {len(refs)} rows that this decision lists are in no counter file"
            # In a commit that is still being made, the hook adds the rows after this check.
            level = Level.NOTICE if review.staged else Level.ERROR
            return self._finding(
                level, kind, path, cause, f"run `rematch sync` in the clone that counted them, or {remove}"
            )
        rows = [*present.values(), *chain(*unnamed.values()), *(self._removed_rows[ref] for ref in absent)]
        under = partial(objection, decision, rows, review.new.library, horizon=clock.horizon())
        if (objected := under(review.new.policy)) and all(map(under, self._earlier_policies(decision, path))):
            return self._finding(Level.ERROR, kind, path, objected, remove)
        if absent:
            cause = f"{len(absent)} of the rows that this decision lists were committed and later removed"
            remedy = "the decision still holds, and `rematch sync` restores rows that a revert removed"
            return review.at_field(Level.NOTICE, FindingKind.REMOVED_ROWS, path, "rows", cause, remedy)
        return None

    def _finding(self, level: Level, kind: FindingKind, path: str, cause: str, remedy: str) -> CheckFinding:
        if revisions.is_shallow(self._git):
            remedy = f"older commits may explain it, and {revisions.UNSHALLOW}; otherwise {remedy}"
        return self._review.at_field(level, kind, path, "rows", cause, remedy)

    @cached_property
    def _removed_rows(self) -> dict[str, Row]:
        """The rows of sidecars that an earlier commit had and this tree lacks."""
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

    def _earlier_policies(self, decision: Decision, path: str) -> Iterator[Policy]:
        """The policies in force when the decision was made or committed. Any of them may support it."""
        review = self._review
        changes = revisions.history(self._git, review.heads, POLICY)
        before = [commit for commit in changes if commit.at < decision.at]
        added = revisions.history(self._git, review.heads, path)[:1]
        commits = [commit.id for commit in (*before[-1:], *changes[len(before) :], *added)]
        commits += [parent for commit in added for parent in commit.parents]
        for commit_id in commits if added else [*commits, *review.heads]:
            if (view := review.repo.at(commit_id)).has_policy:
                yield view.policy
