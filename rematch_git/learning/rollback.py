"""Returning from a merged or revised entry to its predecessor."""

from rematch_git.base.errors import RematchError
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Library, Trial
from rematch_git.store.repository import Repository
from rematch_git.workflows.lifecycle import retire


def rollback(repo: Repository, entry_id: str) -> tuple[str, Trial]:
    """The id of the entry that was retired, and its predecessor as it now stands. Nothing is committed."""
    with repo.lock():
        library = repo.view().library
        successor = _successor(library, library[entry_id]).entry
        predecessor = library[successor.replaces or successor.sibling_of or ""]
        name = predecessor.entry.id
        if predecessor.recorded.archived:
            raise RematchError(f"{name} is itself {predecessor.recorded}; run `rematch revive {name}` first")
        others = [t for t in library if t.entry.replaces == name and t.entry.id != successor.id]
        if rival := next((trial.entry.id for trial in others if trial.recorded is Status.KEPT), None):
            raise RematchError(f"{rival} replaces {name} too; run `rematch retire {rival}` first")
        retire(repo, successor.id, f"rolled back to {name}")
        return successor.id, repo.view().library[name]


def _successor(library: Library, trial: Trial) -> Trial:
    entry = trial.entry
    if trial.replaced_by:
        return library[trial.replaced_by]
    if entry.replaces or entry.sibling_of:
        if trial.status is Status.RETIRED:
            raise RematchError(f"{entry.id} is retired already; `rematch revive {entry.id}` tries it again")
        return trial
    live = [other for other in library if not other.status.archived]
    challengers = [t for t in live if entry.id in (t.entry.replaces, t.entry.sibling_of)]
    if len(challengers) > 1:
        names = " and ".join(other.entry.id for other in challengers)
        raise RematchError(f"{names} each follow {entry.id}; name the one to roll back")
    if not challengers:
        raise RematchError(
            f"{entry.id} replaces no entry, and none replaces it; `rematch retire {entry.id}` ends it, "
            "and `git revert` undoes an edit"
        )
    return challengers[0]
