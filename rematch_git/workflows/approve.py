"""Approving an entry's script or block for this clone."""

from dataclasses import dataclass
from typing import Any

from rematch_git.core.approval import approval_hash, expectation_to_approve, guard_to_approve
from rematch_git.core.entry import Entry, Guard
from rematch_git.core.errors import RematchError
from rematch_git.store import approvals
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import refresh_briefing


@dataclass(frozen=True, slots=True)
class Approval:
    """What a user is shown, and the hash that their yes is bound to."""

    id: str
    hash: str
    given: bool
    text: str
    source: str | None
    script: str | None
    guard: Guard | None
    expect: dict[str, Any] | None = None  # as in the entry's file

    @property
    def parts(self) -> str:
        named = {"script": self.script, "blocking guard": self.guard, "blocking expectation": self.expect}
        return " and ".join(name for name, part in named.items() if part)


def awaiting(repo: Repository) -> list[Approval]:
    """Those of the entries in use that are not approved yet."""
    approved = approvals.approved(repo)
    found = (_approval(trial.entry, approved) for trial in repo.view().library if not trial.status.archived)
    return [approval for approval in found if approval and not approval.given]


def diagnose(repo: Repository) -> list[str]:
    """A line for each entry of which a part takes no effect yet."""
    return [
        f"The {approval.parts} of {approval.id} will take no effect until `rematch approve {approval.id}`."
        for approval in awaiting(repo)
    ]


def approval_of(repo: Repository, entry_id: str) -> Approval:
    if approval := _approval(repo.view().library[entry_id].entry, approvals.approved(repo)):
        return approval
    raise RematchError(
        f"{entry_id} needs no approval: it has no script, and no block from a model or an import"
    )


def approve(repo: Repository, shown: Approval) -> None:
    """Approve what was shown. Should the file have changed since, the change still awaits approval."""
    approvals.record(repo, shown.id, shown.hash)
    refresh_briefing(repo)


def revoke(repo: Repository, entry_id: str) -> None:
    if not approvals.revoke(repo, entry_id):
        raise RematchError(f"{entry_id} has no approval in this clone, so there is none to revoke")
    refresh_briefing(repo)


def _approval(entry: Entry, approved: frozenset[str]) -> Approval | None:
    if (bound := approval_hash(entry)) is None:
        return None
    guard, expect = guard_to_approve(entry), expectation_to_approve(entry)
    blocks = guard, expect.fields() if expect else None
    return Approval(entry.id, bound, bound in approved, entry.text, entry.source, entry.script, *blocks)
