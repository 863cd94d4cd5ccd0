"""Notices what the user has undone with Git, so that rematch does not restore it from the journal."""

import re
from collections.abc import Iterator

from rematch_git.entries.decision import Decision, Status
from rematch_git.store import clock, filed_rows, revisions
from rematch_git.store.committing import hiding, staging, waiting
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.location import COUNTERS
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admission_of, record_decision

_READ = "history-read"  # by worktree, the commit up to which reverts were honoured
_REVIVED = "revived-by"  # by trial, the revert that made this clone start it
_OURS = "rematch: (admit|revive|keep|retire|shelve) "
_SUBJECT = f'^(\\* )?Revert "{_OURS}'  # a squash merge lists it with a star


def honour_reverts(repo: Repository) -> list[Decision]:
    """Start a new round for each entry whose decision was reverted, and return the admissions.

    Otherwise the same rows would lead to the same decision again.
    """
    head = staging.head_of(repo.git)
    if not head or head == (read := repo.journal.get(_READ, repo.location.key, str)):
        return []
    admissions = []
    with repo.lock():
        _forget_removed_sidecars(repo, head, read)
        _forget_revivals_left_behind(repo, head)
        for revert, path, undone in list(_undone(repo, head, read)):
            view = repo.view()
            trial = view.library.get(undone.entry)
            current = trial and trial.entry.version == undone.version and trial.round <= undone.round
            if trial and current and undone.status is not Status.PROVISIONAL:
                because = f"the commit to {undone.verb} it was reverted"
                admissions.append(admission_of(repo, view, trial.entry, "user", because, undone.round + 1))
                repo.journal.put(_REVIVED, admissions[-1].trial, revert)
                record_decision(repo, view, admissions[-1])
            hiding.clear_away(repo, repo.journal.files_at(path))
            repo.journal.forget_file(path)
            repo.changed()
        repo.journal.put(_READ, repo.location.key, head)
    return admissions


def _forget_removed_sidecars(repo: Repository, head: str, read: str | None) -> None:
    """Forget the sidecars that a commit removed on purpose: it changed nothing else, or they had future
    dates.
    """
    unread = ["--ignore-missing", head, *([f"^{read}"] if read else [])]
    for commit in revisions.removals_in_clone(repo.git, unread, COUNTERS):
        if commit.reverts:
            continue
        removed = {change.path for change in commit.changes}
        ours = (COUNTERS, repo.at(head).policy.entries_dir)
        changed = revisions.changed_paths(repo.git, commit.parents[0], commit.id)
        meant = all(path.startswith(ours) for path in changed)
        for path in removed - staging.in_commit(repo.git, head, removed).keys():
            for file in repo.journal.files_at(path):
                if meant or any(row.at > clock.horizon() for row in parse_sidecar(file.body, path)[0]):
                    filed_rows.forget_sidecar(repo.journal, path)
                    waiting.discard(repo, file)


def _forget_revivals_left_behind(repo: Repository, head: str) -> None:
    """Drop the new rounds whose revert is not on this branch, since the user only visited the branch that has
    it.
    """
    for trial, revert in repo.journal.all(_REVIVED, str).items():
        if revisions.is_ancestor(repo.git, revert, of=head):
            continue
        paths = [path for path, decision in repo.view().decisions_by_path.items() if decision.trial == trial]
        if not staging.in_commit(repo.git, head, paths):
            for file in (file for path in paths for file in repo.journal.files_at(path)):
                waiting.discard(repo, file)
            waiting.reconcile(repo)
            repo.changed()
            # A worktree that has the revert starts the round again.
            for key in repo.journal.all(_READ, str):
                repo.journal.remove(_READ, key)
        repo.journal.remove(_REVIVED, trial)


def _reverts(repo: Repository, head: str, unread: list[str]) -> Iterator[list[str]]:
    """Yield each commit that reverts a decision, followed by its parents, even if its subject
    was reworded.
    """
    found = revisions.commits_saying(repo.git, _SUBJECT, unread)
    yield from found
    known, folder = {commit for commit, *_ in found}, repo.at(head).policy.entries_dir
    for commit in revisions.removals_in_clone(repo.git, ["--ignore-missing", *unread], folder):
        named = re.findall(r"This reverts commit ([0-9a-f]{7,})", commit.message)
        if commit.id not in known and any(
            re.match(_OURS, revisions.subject_of(repo.git, one)) for one in named
        ):
            yield [commit.id, *commit.parents]


def _undone(repo: Repository, head: str, read: str | None) -> Iterator[tuple[str, str, Decision]]:
    unread = [head, f"^{read}"] if read else [head]
    for revert, *parents in _reverts(repo, head, unread):
        remaining = {*repo.at(revert).decisions_by_path, *repo.at(head).decisions_by_path}
        for parent in parents[:1]:
            for path, decision in repo.at(parent).decisions_by_path.items():
                if path not in remaining:
                    yield revert, path, decision
