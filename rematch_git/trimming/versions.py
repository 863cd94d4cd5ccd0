"""Reads the two versions that `trim --check`, `diff` and `check` compare."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from rematch_git.base.errors import RematchError
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.store import revisions, working_tree
from rematch_git.store.repository import Repository
from rematch_git.trimming.comparing import Comparison
from rematch_git.trimming.ignored_places import ignored_pages
from rematch_git.workflows.moved_rules import rules_moved_to_pages


def compare(
    repo: Repository,
    old: RuleFiles,
    new: RuleFiles,
    base: str,
    end: str | None,
    hosts: Sequence[str] = (),
    ignored: Callable[[], Iterable[str]] = tuple,
) -> Comparison:
    """`old` holds the files of the commit `base`, and `new` those of `end`, or else of the working tree."""
    changed = working_tree.changed_since(repo.git, base, end)
    before = Layout(old)
    return Comparison(before, Layout(new), changed, hosts, rules_moved_to_pages(repo, before), ignored)


def compare_with_usual_base(repo: Repository, hosts: Sequence[str]) -> tuple[Comparison, str]:
    """With HEAD, or, if all edits of rules are committed, with the default branch, which it then names."""
    found = compare_with_working_tree(repo, "HEAD", hosts)
    if not found.has_edited_rules:
        # There may be no such branch, no history in common with it, or no rule file in it.
        with suppress(RematchError):
            branch = revisions.usual_base(repo.git)
            if not revisions.is_ancestor(repo.git, "HEAD", branch):
                return compare_with_working_tree(repo, branch, hosts), branch
    return found, ""


def compare_with_working_tree(repo: Repository, base: str, hosts: Sequence[str]) -> Comparison:
    """If `base` has gone on since this branch left it, the comparison starts where they parted."""
    revisions.commit_of(repo.git, base)
    start = revisions.merge_base(repo.git, base, "HEAD")
    old, new = RuleFiles(repo, start), RuleFiles(repo)
    for file in (*old.book.unread, *new.book.unread):
        raise RematchError(file.message)
    found = compare(repo, old, new, start, None, hosts, lambda: ignored_pages(repo))
    if not found.old.rule_files:
        raise RematchError(f"{base} has no rule files to compare with; commit them before you trim them")
    return found
