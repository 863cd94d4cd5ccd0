"""Notices about rule files and contradictions. None is an error, since code can misread prose."""

from collections.abc import Iterator

from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.repository import Repository
from rematch_git.store.snapshots import any_staged, snapshot
from rematch_git.store.view import View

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
    repo: Repository, start: str | None, view: View, revision: str | None, *, everything: bool = False
) -> Iterator[CheckFinding]:
    """Yield the notices about the rules of a revision, or else of the working tree.

    `view` has its entries.
    """
    from rematch_git.reviewing.rule_review import RuleSide, review_rules

    old = RuleSide(repo, repo.at(start), start) if start else None
    new = RuleSide(repo, view, revision)
    review = review_rules(old, new, everything=everything)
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
    tree = snapshot(repo.git, ["."], staged=True)
    view = repo.at(tree)
    return list(findings(repo, parents[0], view, tree)) if view.has_policy else []
