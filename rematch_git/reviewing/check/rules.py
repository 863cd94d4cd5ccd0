"""Notices about rule files and contradictions. None is an error, since code can misread prose."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import TYPE_CHECKING

from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.repository import Repository
from rematch_git.store.snapshots import any_staged, staged_tree
from rematch_git.store.view import View

if TYPE_CHECKING:
    from rematch_git.reviewing.rule_review import RuleSide

# Keep this list the same as in hooks/git/git-hook. Files that these include are checked only in CI.
RULE_FILES = (
    "*AGENTS*.md",
    "*CLAUDE*.md",
    "*.cursorrules",
    "*.*/rules/*",
    "*.github/*instructions*",
    ".omp/RULES.md",
)


def findings(
    repo: Repository,
    start: str | None,
    view: View,
    revision: str | None,
    *,
    everything: bool = False,
    follow_moves: bool = True,
) -> Iterator[CheckFinding]:
    """Yield the notices about the rules of a revision, or else of the working tree.

    `view` has its entries.
    """
    from rematch_git.reviewing.rule_review import RuleSide

    old = RuleSide(repo, repo.at(start), start) if start else None
    return _notices(old, RuleSide(repo, view, revision), everything=everything, follow_moves=follow_moves)


def _notices(
    old: "RuleSide | None", new: "RuleSide", *, everything: bool = False, follow_moves: bool
) -> Iterator[CheckFinding]:
    from rematch_git.reviewing.rule_review import review_rules

    review = review_rules(old, new, everything=everything, follow_moves=follow_moves)
    for file in review.files:
        line = next((change.line for change in file.rules if change.b), 1)
        yield new.finding_about(file.path)(
            Level.NOTICE,
            FindingKind.RULES_CHANGED,
            file.path,
            line,
            file.summary,
            "`rematch diff` shows the lines",
        )
    if review.followed:
        from rematch_git.reviewing.moved_rules import notices

        yield from (new.finding_about(each.path)(*astuple(each)) for each in notices(review.followed))
    yield from review.notices


def staged_findings(repo: Repository, parents: list[str]) -> list[CheckFinding]:
    """Return the notices for a commit.

    Reading rules is slow, so this runs only if a rule file or entry is staged.
    """
    if len(parents) != 1:
        return []  # what a merge brings was checked when it was committed
    folder = repo.at(parents[0]).policy.entries_dir
    if not any_staged(repo.git, [*RULE_FILES, f"{folder}/*.yaml", f":(exclude){folder}/*/*"], globs=True):
        return []
    tree = staged_tree(repo.git)
    view = repo.at(tree)
    if not view.has_policy:
        return []
    from rematch_git.reviewing.check.concerned import sides_concerned

    # Following moved rules may search the whole history, for which a commit should not wait.
    if sides := sides_concerned(repo, parents[0], view, tree, RULE_FILES):
        found = list(_notices(*sides, follow_moves=False))
        # A lost rule may stand in a file that was not read.
        if not any(finding.kind is FindingKind.LOST_RULE for finding in found):
            return found
    return list(findings(repo, parents[0], view, tree, follow_moves=False))
