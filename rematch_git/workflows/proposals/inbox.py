"""This clone's inbox. A proposal reaches Git and the agent only when the user accepts it."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Entry
from rematch_git.entries.gate import Refusal
from rematch_git.entries.library import Library
from rematch_git.rules.entry_ids import free_id
from rematch_git.store import clock
from rematch_git.store.formats.entry_files import trigger_fields
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.admit import Admission, admit, vet
from rematch_git.workflows.lifecycle import change_entry
from rematch_git.workflows.proposals.ignored import stricter
from rematch_git.workflows.proposals.proposal import ENFORCE, Proposal, ProposalState

_KIND = "proposal"


def propose(
    repo: Repository,
    entry: Entry,
    origin: str,
    *,
    note: str = "",
    topic: Iterable[str] = (),
    revises: str | None = None,
) -> Proposal | None:
    """Add a proposal, or return None if the same lesson was proposed before.

    An id that is taken gets a number.
    """
    with repo.lock():
        proposal = _proposal(entry, origin, note, topic, revises)
        known = everything(repo)
        return None if any(map(proposal.repeats, known)) else _store(repo, proposal, known, set())


def put_forward(
    repo: Repository,
    entry: Entry,
    origin: str,
    *,
    note: str = "",
    topic: Iterable[str] = (),
    revises: str | None = None,
) -> Proposal:
    """Add a proposal that the user has just asked for.

    It replaces any earlier proposal of the same lesson.
    """
    with repo.lock():
        proposal, known = _proposal(entry, origin, note, topic, revises), everything(repo)
        return _store(repo, proposal, known, {other.key for other in known if proposal.repeats(other)})


def renew(repo: Repository, proposal: Proposal, entry: Entry, note: str) -> None:
    """Bring a proposal's evidence up to date, unless the user has answered or amended it meanwhile."""
    with repo.lock():
        if repo.journal.get(_KIND, proposal.key, Proposal) == proposal:
            repo.journal.put(_KIND, proposal.key, replace(proposal, entry=entry, note=note))


def withdraw(repo: Repository, proposal: Proposal) -> None:
    """Remove a proposal that is no longer needed, unless the user has answered or amended it meanwhile."""
    with repo.lock():
        if repo.journal.get(_KIND, proposal.key, Proposal) == proposal:
            repo.journal.remove(_KIND, proposal.key)


def _proposal(entry: Entry, origin: str, note: str, topic: Iterable[str], revises: str | None) -> Proposal:
    key = short_hash(f"{entry.id} {entry.version} {revises}", 12)
    return Proposal(key, entry, origin, note, clock.now(), revises=revises, topic=tuple(topic))


def _store(repo: Repository, proposal: Proposal, known: list[Proposal], outdated: set[str]) -> Proposal:
    unanswered = [other for other in known if other.state is ProposalState.WAITING]
    if proposal.revises:
        outdated |= {other.key for other in unanswered if other.revises and other.id == proposal.id}
    else:
        taken = {other.id for other in unanswered if other.key not in outdated} | set(repo.view().entry_paths)
        proposal = replace(proposal, entry=replace(proposal.entry, id=free_id(proposal.id, taken)))
    with repo.journal.transaction():
        for key in outdated:
            repo.journal.remove(_KIND, key)
        repo.journal.put(_KIND, proposal.key, proposal)
    return proposal


def everything(repo: Repository) -> list[Proposal]:
    """Return all proposals, including accepted and declined ones, oldest first."""
    return list(repo.journal.all(_KIND, Proposal).values())


def waiting(repo: Repository) -> list[Proposal]:
    library = repo.view().library
    return [p for p in everything(repo) if p.state is ProposalState.WAITING and not p.is_overtaken(library)]


def holds_back(repo: Repository, entry: Entry) -> bool:
    """Whether this lesson was declined or awaits an answer, so that reflection may not admit it."""
    draft = _proposal(entry, "", "", (), None)
    return any(other.binds_reflection and draft.repeats(other) for other in everything(repo))


def find(repo: Repository, name: str, *, declined_too: bool = False) -> Proposal:
    declined = [p for p in everything(repo) if declined_too and p.state is ProposalState.DECLINED]
    by_id = {proposal.id: proposal for proposal in [*declined, *waiting(repo)]}
    if name in by_id:
        return by_id[name]
    close = get_close_matches(name, by_id, n=1)
    remedy = f"did you mean {close[0]}?" if close else "`rematch proposals` lists them"
    raise RematchError(f"no proposal {name} is waiting; {remedy}")


def obstacle(proposal: Proposal, view: View) -> Refusal | None:
    """Return why the gate would refuse the proposal now, or None."""
    return None if proposal.revises else vet(proposal.entry, view)[1]


def accept(repo: Repository, proposal: Proposal, amended: Entry | None = None) -> Admission:
    """Admit a proposal.

    If the gate refuses it, it stays in the inbox with the user's edits. Nothing is committed.
    """
    entry = amended or proposal.entry
    with repo.lock():
        admission = _revise(repo, proposal, entry) if proposal.revises else admit(repo, entry)
        if admission.outcome != "refused":
            repo.journal.put(_KIND, proposal.key, replace(proposal, state=ProposalState.ACCEPTED))
        else:
            _keep_amendments(repo, proposal, replace(entry, id=proposal.id))
        return admission


def _keep_amendments(repo: Repository, proposal: Proposal, entry: Entry) -> None:
    """Save the user's edits to a refused proposal, so that they need not be retyped.

    Invalid edits are dropped.
    """
    refusal = vet(entry, repo.view())[1]
    if entry != proposal.entry and not (refusal and refusal.limit in ("lint", "replaces", "sibling_of")):
        amend(repo, proposal, entry)


def amend(repo: Repository, proposal: Proposal, entry: Entry) -> None:
    """Store a changed draft. `renew` then leaves it alone."""
    with repo.lock():
        latest = repo.journal.get(_KIND, proposal.key, Proposal) or proposal
        original = latest.original or latest.entry
        repo.journal.put(_KIND, proposal.key, replace(latest, entry=entry, original=original))


def decline(repo: Repository, proposal: Proposal) -> None:
    with repo.lock():
        repo.journal.put(_KIND, proposal.key, replace(proposal, state=ProposalState.DECLINED))


def _revise(repo: Repository, proposal: Proposal, entry: Entry) -> Admission:
    change = _enforcement if proposal.origin == ENFORCE else _tuning
    changes = change(proposal, entry, repo.view().library)
    change_entry(repo, entry.id, changes, f"rematch: {proposal.origin} {entry.id}")
    return Admission("admitted", entry.id, decision=repo.view().library[entry.id].admission)


def _tuning(proposal: Proposal, entry: Entry, library: Library) -> dict[str, object]:
    if proposal.is_overtaken(library):
        raise RematchError(f"{proposal.id} has changed since; run `rematch tune {proposal.id}` again")
    if replace(entry, trigger=proposal.entry.trigger) != proposal.entry:
        raise RematchError("this proposal changes only --stems and --paths; `rematch edit` changes the rest")
    return {"trigger": trigger_fields(entry.trigger) or None}


def _enforcement(proposal: Proposal, entry: Entry, library: Library) -> dict[str, object]:
    if proposal.is_overtaken(library) or not (step := stricter(library[proposal.id].entry)):
        raise RematchError(
            f"{proposal.id} has changed since; `rematch edit {proposal.id}` changes it further"
        )
    if entry != proposal.entry:
        raise RematchError("this proposal changes only the enforcement; `rematch edit` changes the rest")
    return {step.key: step.action}
