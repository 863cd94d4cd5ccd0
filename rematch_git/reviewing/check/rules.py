"""Notices about rule files and contradictions. None is an error, since code can misread prose."""

from collections.abc import Container, Iterator
from dataclasses import astuple
from fnmatch import fnmatchcase

from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.repository import Repository
from rematch_git.store.snapshots import any_staged, changes_between, staged_tree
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
    repo: Repository,
    start: str | None,
    view: View,
    revision: str | None,
    *,
    everything: bool = False,
    folders: Container[str] | None = None,
    follow_moves: bool = True,
) -> Iterator[CheckFinding]:
    """Yield the notices about the rules of a revision, or else of the working tree.

    `view` has its entries.
    """
    from rematch_git.reviewing.rule_review import RuleSide, review_rules

    old = RuleSide(repo, repo.at(start), start, folders) if start else None
    new = RuleSide(repo, view, revision, folders, like=old)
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
    folders = _folders_concerned(changes_between(repo.git, parents[0], tree), view)
    # Following moved rules may search the whole history, for which a commit should not wait.
    found = list(findings(repo, parents[0], view, tree, folders=folders, follow_moves=False))
    if folders is not None and any(finding.kind is FindingKind.LOST_RULE for finding in found):
        # The rule may stand in a file that was not read.
        return list(findings(repo, parents[0], view, tree, follow_moves=False))
    return found


def _folders_concerned(changes: dict[str, str], view: View) -> set[str] | None:
    """The top, and the folders whose rule files changed. A rule contradicts only rules for the same work.

    None stands for all, since a deletion, a changed task or an entry can affect a rule in any folder.
    """
    from rematch_git.rules.files.source import folder_ruled
    from rematch_git.rules.tasks import holds_tasks

    tracked = {entry.in_place for entry in view.library.entries}
    for path, how in changes.items():
        if path in tracked and not any(fnmatchcase(path, glob) for glob in RULE_FILES):
            return None  # only a whole reading finds a file that the user named
        if how == "D" or holds_tasks(path) or path.rpartition("/")[0] == view.policy.entries_dir:
            return None
    return {"", *map(folder_ruled, changes)}
