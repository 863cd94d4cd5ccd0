"""Drafting with the editor: it writes the words, and code checks them and supplies the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry, id_fault, one_line
from rematch_git.core.learning.candidates import merged, must_replace
from rematch_git.core.learning.cues import CUES, is_everyday
from rematch_git.core.learning.derive import free_id, id_for
from rematch_git.core.learning.guard_proposals import with_warning
from rematch_git.core.learning.labels import class_name
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.subjects import subjects
from rematch_git.core.lint import MODEL_SOURCE, lint
from rematch_git.core.words import Vocabulary, stem_phrase, words
from rematch_git.models.editor import Commission, Draft, edit, is_quoted
from rematch_git.models.model import BadReply, Model
from rematch_git.store import clock
from rematch_git.store.view import View

_WORDS_IN_CUE = 3


@dataclass(frozen=True, slots=True)
class Drafted:
    entry: Entry | None
    reason: str  # the editor's, or the fault of its last draft
    quote: str = ""


def draft(
    model: Model, view: View, plain: Entry, motives: Sequence[Motive], history: Sequence[Digest]
) -> Drafted:
    """At most two calls: the draft, and one more if it has faults. `plain` holds the derived predicate."""
    full = must_replace(plain, view.library, view.policy.caps, clock.now())
    live = [trial.entry for trial in view.library if not trial.status.archived and trial.entry not in full]
    commission = Commission(motives, live, full)
    rejected: Draft | None = None
    faults: list[str] = []
    for _ in range(2):
        try:
            answer = edit(model, commission, rejected, faults)
        except BadReply:
            if faults:
                raise
            faults = ["the reply was not JSON of the form that was asked for"]
            continue
        if not answer.draft:
            return Drafted(None, f"the editor declined: {answer.reason}")
        entry = _entry(answer.draft, plain, commission, view, history)
        rejected, faults = answer.draft, _faults(answer.draft, entry, commission)
        if not faults:
            return Drafted(entry, answer.reason, answer.draft.quote)
    return Drafted(None, f"the editor's draft was rejected: {faults[0]}")


def _faults(draft: Draft, entry: Entry, commission: Commission) -> list[str]:
    faults = [fault.message for fault in lint(entry)]
    if not words(entry.text):
        faults.append("text has no words")
    if not is_quoted(draft.quote, commission.motives):
        faults.append("quote is not in what the user said; copy a phrase of it exactly")
    if commission.must_replace and not entry.replaces:
        faults.append(f"replaces must be one of {', '.join(kept.id for kept in commission.must_replace)}")
    return faults


def _entry(
    draft: Draft, plain: Entry, commission: Commission, view: View, history: Sequence[Digest]
) -> Entry:
    motives, taken = commission.motives, view.entry_paths
    name = class_name(draft.id) or ""
    sessions = len({motive.digest.session for motive in motives})
    cause = "what the user said" if motives[0].text else "tool errors"
    entry = replace(
        plain,
        id=id_for(draft.text, taken) if id_fault(name) else free_id(name, taken),
        text=draft.text,
        # The labeller's name comes first, since past sessions are already filed under it.
        redirect_class=motives[0].redirect_class or class_name(draft.redirect_class) or plain.redirect_class,
        cues=_cues(draft, plain, motives[0]),
        # The editor's own reason may quote the transcript, which stays out of Git.
        reason=f"Drafted by a model from {cause} in {sessions} session{'s' * (sessions > 1)}.",
        source=MODEL_SOURCE,
    )
    entry = with_warning(entry, motives, history, draft.guard) if motives[0].text else entry
    predecessor = next((kept for kept in commission.must_replace if kept.id == draft.replaces), None)
    return merged(entry, predecessor, motives) if predecessor else entry


def _cues(draft: Draft, plain: Entry, motive: Motive) -> tuple[str, ...]:
    """The editor's, without vague ones. Derived ones join them if they would miss this very complaint."""
    short = (one_line(cue).casefold() for cue in draft.cues if len(words(cue)) <= _WORDS_IN_CUE)
    cues = [cue for cue in short if subjects(cue) and not is_everyday(stem_phrase(cue))][: CUES + 1]
    said = Vocabulary([motive.text])
    return tuple(dict.fromkeys(cues if any(cue in said for cue in cues) else [*cues, *plain.cues]))
