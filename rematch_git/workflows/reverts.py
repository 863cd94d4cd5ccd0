"""`git revert` of a status commit. The same rows would bring the decision back, so a new round starts."""

from collections.abc import Iterator

from rematch_git.core.decision import Decision, Status
from rematch_git.store.committing import hiding, staging
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admission_of, record_decision

_READ = "history-read"  # by worktree, the commit up to which reverts were honoured
_SUBJECT = (
    '^(\\* )?Revert "rematch: (admit|revive|keep|retire|shelve) '  # a squash merge lists it with a star
)


def honour_reverts(repo: Repository) -> list[Decision]:
    """Returns the admissions of the new rounds."""
    head = staging.head_of(repo.git)
    if not head or head == (read := repo.journal.get(_READ, repo.location.key, str)):
        return []
    admissions = []
    with repo.lock():
        for path, undone in list(_undone(repo, head, read)):
            view = repo.view()
            trial = view.library.get(undone.entry)
            current = trial and trial.entry.version == undone.version and trial.round <= undone.round
            if trial and current and undone.status is not Status.PROVISIONAL:
                because = f"the commit to {undone.verb} it was reverted"
                admissions.append(admission_of(repo, view, trial.entry, "user", because, undone.round + 1))
                record_decision(repo, view, admissions[-1])
            hiding.clear_away(repo, repo.journal.files("path = ?", path))
            repo.journal.forget_file(path)
            repo.changed()
        repo.journal.put(_READ, repo.location.key, head)
    return admissions


def _undone(repo: Repository, head: str, read: str | None) -> Iterator[tuple[str, Decision]]:
    unread = [head, f"^{read}"] if read else [head]
    for line in repo.git.text(
        "rev-list", "--ignore-missing", "--parents", "-E", f"--grep={_SUBJECT}", *unread
    ).splitlines():
        revert, *parents = line.split()
        remaining = {*repo.at(revert).decisions_by_path, *repo.at(head).decisions_by_path}
        for parent in parents[:1]:
            yield from (
                item for item in repo.at(parent).decisions_by_path.items() if item[0] not in remaining
            )
