"""Proposals to enforce what the agent ignored."""

from collections.abc import Container, Iterator

from rematch_git.store.repository import Repository
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.ignored import stricter, times_ignored
from rematch_git.workflows.proposals.proposal import ENFORCE, Proposal


def propose_enforcement(repo: Repository) -> Iterator[Proposal]:
    """Propose a warning or block for each entry that ended because it was ignored.

    Every clone proposes the same.
    """
    view = repo.view()
    for trial in view.library:
        if not trial.recorded.archived or trial.replaced_by or not (step := stricter(trial.entry)):
            continue
        tally = view.ledger.tally(trial.key)
        if times := times_ignored(trial, tally):
            note = (
                f"ignored in {times} of {tally.counters.matched} matched sessions, so rematch proposes "
                f"to enforce it with `{step.action}`"
            )
            if made := inbox.propose(repo, step.entry, ENFORCE, note=note, revises=trial.entry.version):
                yield made


def enforcement_offers(repo: Repository, entry_ids: Container[str]) -> list[str]:
    """Return a line for each waiting proposal to enforce one of these entries."""
    return [offer_line(p) for p in inbox.waiting(repo) if p.origin == ENFORCE and p.id in entry_ids]


def offer_line(proposal: Proposal) -> str:
    return f"{proposal.id} was {proposal.note}. To agree, run `rematch accept {proposal.id}`."
