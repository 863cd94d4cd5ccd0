"""`rematch check`: the gate for a pull request. It reads only what Git has or would commit."""

from rematch_git.base.errors import RematchError
from rematch_git.reviewing.check import rules
from rematch_git.reviewing.check.review import Review, uncommitted_tree
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store import revisions
from rematch_git.store.accepted_changes import accepted_problems
from rematch_git.store.repository import Repository
from rematch_git.store.skipped_rules import skipped_rules
from rematch_git.store.snapshots import any_staged


def check(repo: Repository, base: str | None = None, revision: str | None = None) -> list[CheckFinding]:
    """Check a revision, or else the working tree. Errors come first.

    With a base, only what is new since the two parted is judged, and every file must be readable.
    Without one, every entry, decision and sidecar is judged.
    """
    from rematch_git.reviewing.check import breaches

    head = revisions.commit_of(repo.git, revision) if revision else revisions.find_commit(repo.git, "HEAD")
    tree = head if revision and head else uncommitted_tree(repo, staged=False)
    start = revisions.merge_base(repo.git, base, revision or "HEAD") if base else head
    heads = [tree] if revision else revisions.coming_from(repo.git)
    review = Review(repo, tree, heads, start, target=base, everything=not base, local=not revision)
    if not (review.new.has_policy or review.new.entry_paths or (review.old and review.old.has_policy)):
        raise RematchError(f"rematch is not set up in {revision or repo.top}; run `rematch init`")
    about_rules = rules.findings(repo, start, review.new, head if revision else None, everything=not base)
    added = breaches.findings(repo, start, review.new, head if revision else None)
    return [*_findings(review), *about_rules, *added]


def check_staged(repo: Repository) -> list[CheckFinding]:
    """Check only what the coming commit changes. A fault that is already committed does not block it."""
    parents = revisions.coming_from(repo.git)
    ours = [".rematch", repo.at(parents[0]).policy.entries_dir] if parents else []
    if parents and not any_staged(repo.git, [*ours, *rules.RULE_FILES], globs=True):
        return []
    found = _staged_findings(repo, parents) if not parents or any_staged(repo.git, ours) else []
    return [*found, *rules.staged_findings(repo, parents)]


def _staged_findings(repo: Repository, parents: list[str]) -> list[CheckFinding]:
    tree = uncommitted_tree(repo, staged=True)
    by_parent = []
    for parent in tuple(parents) or (None,):
        review = Review(repo, tree, parents, parent, local=True, staged=True)
        by_parent.append([f for f in _findings(review) if review.changed is None or f.path in review.changed])
    return [finding for finding in by_parent[0] if all(finding in others for others in by_parent)]


def _findings(review: Review) -> list[CheckFinding]:
    # A commit of rule files alone needs none of these, and should not wait for them.
    from rematch_git.reviewing.check import decisions, entries, notices, records, replays

    # The ledger is slow when cold, and the pre-commit hook rarely needs it.
    in_rows = review.new.ledger.problems() if not review.staged or review.sidecars_changed else []
    in_notes = [*skipped_rules(review.new.tree)[1], *accepted_problems(review.new.tree)]
    found = [
        *(
            CheckFinding(
                Level.ERROR, FindingKind.BAD_FILE, p.path, p.line, p.cause, p.remedy or "correct the file"
            )
            for p in (*review.new.problems, *in_rows, *in_notes)
        ),
        *records.findings(review),
        *replays.findings(review),
        *entries.findings(review),
    ]
    # Skip verifying decisions against edited records. The advice would conflict with that to restore them.
    edited = {finding.path for finding in found if finding.kind is FindingKind.EDITED_RECORD}
    if not any(path.endswith(".jsonl") for path in edited):
        found += [finding for finding in decisions.findings(review) if finding.path not in edited]
    refused = {finding.path for finding in found if finding.is_error}
    found += [notice for notice in notices.findings(review) if notice.path not in refused]
    return sorted(
        dict.fromkeys(found), key=lambda finding: (not finding.is_error, finding.path, finding.line)
    )
