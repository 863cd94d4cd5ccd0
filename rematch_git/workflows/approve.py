"""Approving an entry's script or block for this clone."""

from dataclasses import dataclass
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.enforcing.blocks import EntryBlock, foreign_hash
from rematch_git.entries.approval import approval_hash, expectation_to_approve, guard_to_approve
from rematch_git.entries.entry import Entry, Guard
from rematch_git.store import approvals
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import refresh_briefing
from rematch_git.workflows.foreign_blocks import foreign_blocks


@dataclass(frozen=True, slots=True)
class Approval:
    """What the user is shown for approval, and the hash that is stored if they agree."""

    id: str
    hash: str
    given: bool
    text: str
    source: str | None
    script: str | None
    guard: Guard | None
    expect: dict[str, Any] | None = None  # as in the entry's file
    foreign: bool = False  # the block is not on the default branch, and was not written in this clone

    @property
    def parts(self) -> str:
        named = {"script": self.script, "blocking guard": self.guard, "blocking expectation": self.expect}
        return " and ".join(name for name, part in named.items() if part)


def awaiting(repo: Repository) -> list[Approval]:
    """Return the approvals that entries in use are still waiting for."""
    if repo.settings.trusted:
        return []
    found = _approvals(repo, [trial.entry for trial in repo.view().library if not trial.status.archived])
    return [approval for approval in found if not approval.given]


def diagnose(repo: Repository) -> list[str]:
    """Return a line for each entry with a script or block that still awaits approval."""
    return [
        f"The {approval.parts} of {approval.id} will take no effect until `rematch approve {approval.id}`."
        for approval in awaiting(repo)
    ]


def approval_of(repo: Repository, entry_id: str) -> Approval:
    if repo.git.is_partial_clone:
        repo.changed()  # a hook may have held the block only because it could not fetch
        refresh_briefing(repo)
    if found := _approvals(repo, [repo.view().library[entry_id].entry]):
        return found[0]
    raise RematchError(
        f"{entry_id} needs no approval: it has no script, "
        "and no block from a model, an import or somebody else's branch"
    )


def approve(repo: Repository, shown: Approval) -> None:
    """Approve what was shown. Should the file have changed since, the change still awaits approval."""
    approvals.record(repo, shown.id, shown.hash)
    entry = repo.view().library[shown.id].entry
    is_as_shown = shown.foreign and EntryBlock.of(entry) and foreign_hash(entry) == shown.hash
    if is_as_shown and (bound := approval_hash(entry)):
        approvals.record(repo, shown.id, bound)  # this one still counts once the branch is merged
    refresh_briefing(repo)


def revoke(repo: Repository, entry_id: str) -> None:
    if not approvals.revoke(repo, entry_id):
        raise RematchError(f"{entry_id} has no approval in this clone, so there is none to revoke")
    refresh_briefing(repo)


def _approvals(repo: Repository, entries: list[Entry]) -> list[Approval]:
    approved = approvals.approved(repo)
    foreign = foreign_blocks(repo, repo.view(), approved)
    return list(filter(None, (_approval(entry, approved, entry.id in foreign) for entry in entries)))


def _approval(entry: Entry, approved: frozenset[str], foreign: bool) -> Approval | None:
    bound, guard, expect = approval_hash(entry), guard_to_approve(entry), expectation_to_approve(entry)
    if foreign and (block := EntryBlock.of(entry)):
        bound, guard, expect = foreign_hash(entry), block.guard, block.expect
    if bound is None:
        return None
    blocks = guard, expect.fields() if expect else None, foreign
    return Approval(entry.id, bound, bound in approved, entry.text, entry.source, entry.script, *blocks)
