"""One reflection: label a session, draft an entry for its best motive, and put that through the gate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from rematch_git.base.plain import plain_line
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.learning.candidates import MOTIVES_USED, obstacle
from rematch_git.learning.drafting import Drafted, draft
from rematch_git.learning.existing_rules import PERSONAL, enforced, repeated_note, standing_note
from rematch_git.learning.labelling import label_session
from rematch_git.learning.labels import Label
from rematch_git.learning.motives import Motive
from rematch_git.learning.past import Past
from rematch_git.learning.reflection_progress import note_progress, progress_of
from rematch_git.learning.repeats import retired_for
from rematch_git.learning.suggesting import MOST_WAITING
from rematch_git.models.model import Model
from rematch_git.rules.english.lexicon import phrases
from rematch_git.rules.english.subjects import subjects
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.redirects import Kind, asks_to_remember
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit, vet
from rematch_git.workflows.briefing import already_told, notify
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import REFLECTION

_MOTIVES_TRIED = 3


@dataclass(frozen=True, slots=True)
class Reflection:
    session: str
    outcome: Literal["admitted", "proposed", "duplicate", "declined", "held", "nothing", "failed"]
    message: str
    id: str | None = None  # of the entry or proposal


def reflect_on(repo: Repository, model: Model, digest: Digest, *, typed: bool) -> Reflection:
    """Reflect on one session. This makes at most three model calls, and none while the clone is locked."""
    # Imported sessions are never counted, so labels would change nothing.
    labels = [] if repo.journal.is_history(digest.session) else label_session(repo, model, digest)
    past = Past(repo)
    digest = next((known for known in past.digests if known.session == digest.session), digest)
    result = Reflection(digest.session, "nothing", "nothing new to learn")
    groups = _open_motives(past, digest, labels)
    for motives in groups[:_MOTIVES_TRIED]:
        plain = past.candidate(motives, motives[0].text)
        if limit := _limit(past, plain, motives[0]):
            result = Reflection(digest.session, "held", limit)
            continue
        drafted = draft(model, past.view, plain, motives[:MOTIVES_USED], past.digests, past.rules)
        result = _submit(repo, drafted, motives[0], typed)
        for motive in motives:
            edited = progress_of(repo, motive.digest.session).edited
            note_progress(repo, motive.digest.session, edited=tuple(dict.fromkeys((*edited, motive.input))))
        break
    edited = progress_of(repo, digest.session).edited
    queued = tuple(at for group in groups if (at := group[0].input) is not None and at not in edited)
    note_progress(repo, digest.session, queued=queued)
    more = f" ({len(queued)} more of this session in the queue)" if queued else ""
    return result if result.outcome == "held" else replace(result, message=result.message + more)


def has_room(past: Past, motive: Motive) -> bool:
    """Whether reflection would now ask the model to draft an entry for this motive."""
    return past.is_open(motive) and not _limit(past, past.candidate([motive], motive.text), motive)


def _open_motives(past: Past, digest: Digest, labels: Sequence[Label]) -> list[list[Motive]]:
    """Return the motives to draft for, each with its repeats, the most repeated first.

    One-off remarks are left out.
    """
    edited = progress_of(past.repo, digest.session).edited
    lasting = {at for at, said in enumerate(digest.inputs) if asks_to_remember(said.text)}
    lasting = lasting - {label.input for label in labels} | {label.input for label in labels if label.lasting}
    lasting |= {at for at, said in enumerate(digest.inputs) if said.kind is Kind.MARK and said.topical}
    motives = [m for m in _motives(past, digest, lasting) if m.input not in edited and past.is_open(m)]
    groups = (g for g in map(past.with_repeats, motives) if g[1:] or g[0].input in (None, *lasting))
    return sorted(groups, key=lambda group: -len(group))


def _motives(past: Past, digest: Digest, lasting: set[int]) -> Iterator[Motive]:
    for index, said in reversed(list(enumerate(digest.inputs))):
        if (said.kind and said.topical) or index in lasting:
            yield Motive.at(digest, index)
    before = (other for other in past.digests if other.at <= digest.at and other.session != digest.session)
    known = {signature for other in before for signature in other.errors}
    # Errors of the agent's own tools, such as an edit that finds no match, say nothing about the project.
    if any(error.program and error.signature not in known for run in digest.clusters for error in run):
        yield Motive(digest, None, "")


def _limit(past: Past, plain: Entry, motive: Motive) -> str | None:
    view = past.view
    if view.policy_problems:
        return f"the policy cannot be read: {view.policy_problems[0]}"
    limits = partial(obstacle, plain, view.library, view.policy.caps, clock.now())
    if refusal := limits(may_narrow=bool(motive.calls_before)):
        return refusal.message
    if view.policy.admit == "ask" or _unwanted(motive, view.library) or limits():
        drafts = [proposal for proposal in inbox.waiting(past.repo) if proposal.origin == REFLECTION]
        if len(drafts) >= MOST_WAITING:
            return f"{len(drafts)} drafts wait in the inbox; see `rematch proposals`"
    return None


def _unwanted(motive: Motive, library: Library) -> str | None:
    """Return the id of an entry on this topic that the user retired or that did harm.

    Rewording would not help those.
    """
    for trial in retired_for(motive, library):
        decision = trial.standing
        if decision and (decision.by == "user" or decision.counters.harm > decision.counters.recurrence):
            return trial.entry.id
    return None


def _doubts(drafted: Drafted, motive: Motive, library: Library) -> list[str]:
    """Why the user is asked before the draft becomes the team's rule."""
    unwanted = _unwanted(motive, library)
    doubts = [
        standing_note(drafted.contradicts, drafted.repeats),
        (drafted.personal or phrases("own-taste").search(motive.text)) and PERSONAL,
        unwanted and f"{unwanted} was about it, and is retired",
    ]
    return [doubt for doubt in doubts if doubt]


def _aside(remarks: Sequence[str]) -> str:
    return f" ({'; '.join(remarks)})" if remarks else ""


def _submit(repo: Repository, drafted: Drafted, motive: Motive, typed: bool) -> Reflection:
    session, entry = motive.digest.session, drafted.entry
    if not entry:
        return Reflection(session, "declined", drafted.reason)
    with repo.lock():
        view = repo.view()
        refusal = vet(entry, view)[1]
        is_duplicate = refusal and refusal.duplicate_of
        if drafted.repeats and drafted.repeats.entry and not (is_duplicate or drafted.contradicts):
            if not typed:
                notify(repo, repeated_note(drafted.repeats))
            return Reflection(session, "duplicate", repeated_note(drafted.repeats), drafted.repeats.name)
        # If a cap was reached during the model call, the draft becomes a proposal, so that the call is not
        # wasted.
        refusal = refusal or obstacle(entry, view.library, view.policy.caps, clock.now())
        doubts = _doubts(drafted, motive, view.library) + ([refusal.cause] if refusal else [])
        if not is_duplicate and (doubts or view.policy.admit == "ask" or inbox.holds_back(repo, entry)):
            cause = (
                f'you said "{plain_line(drafted.quote, 200)}"' if motive.text else "tool errors came in a row"
            )
            note = "; ".join([cause, *doubts, *drafted.dropped])
            entry = enforced(entry) if drafted.repeats else entry
            made = inbox.propose(repo, entry, REFLECTION, note=note, topic=subjects(motive.text))
            if not made:
                return Reflection(session, "duplicate", "this entry was proposed before")
            message = f"proposed {made.id}: {entry.text}{_aside([*doubts, *drafted.dropped])}"
            return Reflection(session, "proposed", message, made.id)
        admission = admit(repo, entry, by="reflection")
    if admission.refusal:
        twin = view.library.get(admission.id)
        if twin and twin.status.archived and not typed:
            notify(repo, f"a correction came up again: {admission.refusal.message}")
        return Reflection(session, "duplicate", admission.refusal.message, admission.id)
    message = f"learned {entry.id}: {entry.text}"
    already_told(repo, filter(None, [admission.decision]))
    if not typed:
        notify(repo, f"{plain_line(message, 240)} It is on trial; `rematch retire {entry.id}` ends that.")
    return Reflection(session, "admitted", message + _aside(drafted.dropped), entry.id)
