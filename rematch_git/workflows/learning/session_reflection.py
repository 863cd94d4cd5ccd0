"""One reflection: label a session, draft an entry for its best motive, and put that through the gate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry
from rematch_git.core.learning.candidates import MOTIVES_USED, obstacle, plain_candidate
from rematch_git.core.learning.labels import Label
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.proposal import REFLECTION
from rematch_git.core.learning.repeats import retired_for
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.library import Library
from rematch_git.core.plain import plain_line
from rematch_git.core.redirects import asks_to_remember
from rematch_git.models.model import Model
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit, vet
from rematch_git.workflows.briefing import already_told, notify
from rematch_git.workflows.learning import inbox
from rematch_git.workflows.learning.drafting import Drafted, draft
from rematch_git.workflows.learning.labelling import label_session
from rematch_git.workflows.learning.past import Past
from rematch_git.workflows.learning.progress import note_progress, progress_of
from rematch_git.workflows.learning.suggesting import MOST_WAITING

_MOTIVES_TRIED = 3


@dataclass(frozen=True, slots=True)
class Reflection:
    session: str
    outcome: Literal["admitted", "proposed", "duplicate", "declined", "held", "nothing", "failed"]
    message: str
    id: str | None = None  # of the entry or proposal


def reflect_on(repo: Repository, model: Model, digest: Digest, *, typed: bool) -> Reflection:
    """At most three calls, and none of them under the clone's lock."""
    # Imported sessions are never counted, so labels would change nothing.
    labels = [] if repo.journal.is_history(digest.session) else label_session(repo, model, digest)
    past = Past(repo)
    digest = next((known for known in past.digests if known.session == digest.session), digest)
    result = Reflection(digest.session, "nothing", "nothing new to learn")
    for motives in _open_motives(past, digest, labels)[:_MOTIVES_TRIED]:
        plain = plain_candidate(motives, motives[0].text, past.digests, past.view.library)
        if limit := _limit(past, plain, motives[0]):
            result = Reflection(digest.session, "held", limit)
            continue
        drafted = draft(model, past.view, plain, motives[:MOTIVES_USED], past.digests)
        result = _submit(repo, drafted, motives[0], typed)
        for motive in motives:
            edited = progress_of(repo, motive.digest.session).edited
            note_progress(repo, motive.digest.session, edited=tuple(dict.fromkeys((*edited, motive.input))))
        break
    return result


def _open_motives(past: Past, digest: Digest, labels: Sequence[Label]) -> list[list[Motive]]:
    """Each with its repeats. What repeats goes first, then what is meant to last, then the latest."""
    edited = progress_of(past.repo, digest.session).edited
    lasting = {at for at, said in enumerate(digest.inputs) if asks_to_remember(said.text)}
    lasting = lasting - {label.input for label in labels} | {label.input for label in labels if label.lasting}
    motives = [m for m in _motives(past, digest, lasting) if m.input not in edited and past.is_open(m)]
    groups = map(past.with_repeats, motives)
    return sorted(groups, key=lambda group: (-len(group), group[0].input not in lasting))


def _motives(past: Past, digest: Digest, lasting: set[int]) -> Iterator[Motive]:
    for index, said in reversed(list(enumerate(digest.inputs))):
        if (said.kind and said.topical) or index in lasting:
            yield Motive.at(digest, index)
    before = (other for other in past.digests if other.at <= digest.at and other.session != digest.session)
    known = {signature for other in before for signature in other.errors}
    if any(error.signature not in known for cluster in digest.clusters for error in cluster):
        yield Motive(digest, None, "")


def _limit(past: Past, plain: Entry, motive: Motive) -> str | None:
    view = past.view
    if view.policy_problems:
        return f"the policy cannot be read: {view.policy_problems[0]}"
    if refusal := obstacle(plain, view.library, view.policy.caps, clock.now()):
        return refusal.message
    if view.policy.admit == "ask" or _unwanted(motive, view.library):
        drafts = [proposal for proposal in inbox.waiting(past.repo) if proposal.origin == REFLECTION]
        if len(drafts) >= MOST_WAITING:
            return f"{len(drafts)} drafts wait in the inbox; see `rematch proposals`"
    return None


def _unwanted(motive: Motive, library: Library) -> str | None:
    """An entry on this topic that the user retired, or that did harm. Other words would not mend that."""
    for trial in retired_for(motive, library):
        decision = trial.standing
        if decision and (decision.by == "user" or decision.counters.harm > decision.counters.recurrence):
            return trial.entry.id
    return None


def _submit(repo: Repository, drafted: Drafted, motive: Motive, typed: bool) -> Reflection:
    session, entry = motive.digest.session, drafted.entry
    if not entry:
        return Reflection(session, "declined", drafted.reason)
    with repo.lock():
        view = repo.view()
        refusal, unwanted = vet(entry, view)[1], _unwanted(motive, view.library)
        asks = unwanted or view.policy.admit == "ask" or inbox.holds_back(repo, entry)
        # A draft that a limit stops now, as the library moved during the call, is paid for. It can wait.
        if not (refusal and refusal.duplicate_of) and (refusal or asks):
            note = (
                f'you said "{plain_line(drafted.quote, 200)}"' if motive.text else "tool errors came in a row"
            )
            if unwanted:
                note += f"; {unwanted} was about it, and is retired"
            made = inbox.propose(repo, entry, REFLECTION, note=note, topic=subjects(motive.text))
            if not made:
                return Reflection(session, "duplicate", "this lesson was proposed before")
            return Reflection(session, "proposed", f"proposed {made.id}: {entry.text}", made.id)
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
    return Reflection(session, "admitted", message, entry.id)
