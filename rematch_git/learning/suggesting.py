"""Makes the proposals that need no model: from repeated corrections, failures, harm to one family, and
misses.
"""

from collections.abc import Collection, Container, Iterator
from dataclasses import replace

from rematch_git.base.errors import RematchError
from rematch_git.entries.entry import Entry
from rematch_git.learning.candidates import MOTIVES_USED
from rematch_git.learning.existing_rules import contradicted, enforced, repeated, standing_note
from rematch_git.learning.failing_checks import reported_failures
from rematch_git.learning.past import Past, answers
from rematch_git.learning.repeats import retired_for
from rematch_git.learning.siblings import sibling_for, splits
from rematch_git.learning.tuning import Tuning, tune
from rematch_git.rules.english.subjects import subjects
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import readings
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import (
    FAILURE,
    MISTAKE,
    REPEAT,
    SPLIT,
    TUNE,
    Proposal,
    ProposalState,
)

# Nobody reads a flooded inbox, so further proposals wait until some of these are answered.
MOST_WAITING = 10


def propose_repeats(past: Past, only_sessions: Container[str] | None = None) -> Iterator[Proposal]:
    """Propose repeated corrections in the user's own words.

    `only_sessions` limits this to those sessions' repeats.
    """
    room = MOST_WAITING - sum(proposal.origin == REPEAT for proposal in inbox.waiting(past.repo))
    for repeat in past.repeats:
        if room <= 0:
            return
        if only_sessions is not None and not any(m.digest.session in only_sessions for m in repeat.motives):
            continue
        if any(answers(proposal, motive) for proposal in past.proposals for motive in repeat.motives):
            continue
        motives = repeat.motives[::-1]
        entry, note = _beside_rules(past, past.candidate(motives, repeat.text))
        note = f"you said this in {repeat.sessions} sessions{note}"
        if retired := retired_for(motives[0], past.view.library):
            note += f"; {retired[0].entry.id} was about it, and is retired"
        if entry.text and (
            made := inbox.propose(past.repo, entry, REPEAT, note=note, topic=subjects(repeat.text))
        ):
            room -= 1
            yield made


def propose_failures(past: Past) -> Iterator[Proposal]:
    """Propose entries for checks that keep failing, and for mistakes. No model is used."""
    for found in reported_failures(past.digests, lambda: past.scope):
        # Whether a rule works is for the audit to say.
        if repeated(found.entry, past.rules):
            continue
        entry, note = _beside_rules(past, replace(found.entry, evidence=found.entry.evidence[:MOTIVES_USED]))
        # Proposals are matched by id, so that the user's answer still holds if the usual command changes.
        known = next((p for p in past.proposals if p.origin == FAILURE and p.topic == (entry.id,)), None)
        if (
            known
            and known.state is ProposalState.WAITING
            and not known.original
            and known.note != found.note + note
        ):
            inbox.renew(past.repo, known, replace(entry, id=known.id), found.note + note)
        elif not known and (
            made := inbox.propose(past.repo, entry, FAILURE, note=found.note + note, topic=[entry.id])
        ):
            yield made
    yield from _propose_mistakes(past)


def propose_named(repo: Repository, names: Collection[str]) -> None:
    """Make the proposals for these mistakes, which the audit may have named before the inbox had them."""
    if missing := set(names) - {proposal.id for proposal in inbox.everything(repo)}:
        list(_propose_mistakes(Past(repo), missing))


def _propose_mistakes(past: Past, asked_for: Container[str] = ()) -> Iterator[Proposal]:
    """A mistake that a rule is about gets no proposal. The audit tells the user to mend that rule."""
    known = {p.topic: p for p in past.proposals if p.origin == MISTAKE}
    room = MOST_WAITING - sum(p.state is ProposalState.WAITING for p in known.values())
    for mistake in past.mistakes:
        entry = mistake.lesson
        note = f"{mistake.sessions} of the {mistake.attempts} sessions that tried it got `{mistake.error}`"
        if proposal := known.get((mistake.id,)):
            if proposal.state is not ProposalState.WAITING or proposal.original:
                continue
            if mistake.rule:
                inbox.withdraw(past.repo, proposal)
            elif proposal.note != note:
                inbox.renew(past.repo, proposal, replace(entry, id=proposal.id), note)
        elif (
            not (mistake.rule or mistake.answer)
            and (mistake.id in asked_for or (room > 0 and not mistake.stopped))
            and (made := inbox.propose(past.repo, entry, MISTAKE, note=note, topic=[mistake.id]))
        ):
            room -= 1
            yield made


def _beside_rules(past: Past, entry: Entry) -> tuple[Entry, str]:
    """Compare a draft with existing rules.

    Returns it, enforced if it repeats one, and a remark for its note.
    """
    repeats = repeated(entry, past.rules)
    note = standing_note(contradicted(entry, past.rules), repeats)
    return enforced(entry) if repeats else entry, note and f"; {note}"


def propose_siblings(repo: Repository) -> Iterator[Proposal]:
    view = repo.view()
    for trial in view.library:
        for split in splits(view.ledger.counters_by("family", trial.key)) if not trial.replaced_by else ():
            sibling = sibling_for(trial.entry, split, view.library)
            if sibling and (made := inbox.propose(repo, sibling, SPLIT, note=str(split))):
                yield made


def propose_tunings(repo: Repository, entry_id: str | None = None) -> list[tuple[Proposal, Tuning]]:
    """Propose better triggers for one entry, or for all in use.

    A declined one returns only if asked for by id.
    """
    past = Past(repo)
    library = past.view.library
    entries = [library[entry_id].entry] if entry_id else [t.entry for t in library if not t.status.archived]
    if entry_id and not entries[0].redirect_class:
        raise RematchError(
            f"{entry_id} has no class, so rematch cannot tell which corrections are about it; give it one "
            "with `rematch edit`"
        )
    sessions = readings(past.view, past.digests)
    found = []
    for entry in entries:
        if entry.redirect_class and (tuning := tune(entry, sessions)):
            tuned = replace(entry, trigger=tuning.trigger)
            waits = any(p.revises and p.entry == tuned for p in inbox.waiting(repo))
            propose = inbox.put_forward if entry_id or waits else inbox.propose
            if made := propose(repo, tuned, TUNE, note=str(tuning), revises=entry.version):
                found.append((made, tuning))
    return found
