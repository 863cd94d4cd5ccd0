"""Stores which scripts and blocks this clone's user has approved. Approvals are never committed."""

from rematch_git.store.repository import Repository

_KIND = "approval"


def approved(repo: Repository) -> frozenset[str]:
    """Return the hashes of everything that the user has approved."""
    return frozenset(repo.journal.all(_KIND, str))


def record(repo: Repository, entry_id: str, content_hash: str) -> None:
    repo.journal.put(_KIND, content_hash, entry_id)
    repo.changed()


def revoke(repo: Repository, entry_id: str) -> int:
    """Forget the approvals of all of an entry's versions. Returns how many there were."""
    hashes = [key for key, owner in repo.journal.all(_KIND, str).items() if owner == entry_id]
    for content_hash in hashes:
        repo.journal.remove(_KIND, content_hash)
    repo.changed()
    return len(hashes)
