"""Drafts an entry with the model. The model writes the words, and code checks them and supplies the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rematch_git.base.errors import RematchError
from rematch_git.base.words import stem_phrase, words
from rematch_git.entries.entry import Entry, id_fault, one_line
from rematch_git.entries.lint import MODEL_SOURCE, lint
from rematch_git.expectations.forms import Expectation
from rematch_git.learning.candidates import merged, must_replace
from rematch_git.learning.editor import Draft, DraftRequest, edit, is_quoted
from rematch_git.learning.existing_rules import contradicted, loaded_rules, repeated
from rematch_git.learning.guard_proposals import guard_passes, with_warning
from rematch_git.learning.labels import class_name
from rematch_git.learning.motives import Motive
from rematch_git.learning.triggers_and_cues import hits_all
from rematch_git.models.model import BadReply, Model
from rematch_git.rules.english.cues import CUES, is_everyday
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.subjects import subjects
from rematch_git.rules.entry_ids import free_id, id_for
from rematch_git.rules.meaning import Meaning
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import Trigger
from rematch_git.store import clock
from rematch_git.store.formats.expectations import checked_expectation
from rematch_git.store.formats.globs import glob_fault
from rematch_git.store.view import View

_WORDS_IN_CUE = 3


@dataclass(frozen=True, slots=True)
class Drafted:
    entry: Entry | None
    reason: str  # the model's reason, or the fault of its last draft
    quote: str = ""
    dropped: tuple[str, ...] = ()  # what the editor suggested and code left out, with the cause
    personal: bool = False
    repeats: Meaning | None = None
    contradicts: Meaning | None = None


def draft(
    model: Model,
    view: View,
    plain: Entry,
    motives: Sequence[Motive],
    history: Sequence[Digest],
    rules: Sequence[Meaning] | None = None,
) -> Drafted:
    """Ask the model for a draft, and once more if that has faults.

    `plain` is the draft made without a model.
    """
    full = must_replace(plain, view.library, view.policy.caps, clock.now())
    if rules is None:
        rules = loaded_rules((t.entry for t in view.library if not t.status.archived), (), Scope())
    request = DraftRequest(motives, [r for r in rules if r.name not in {kept.id for kept in full}], full)
    rejected: Draft | None = None
    faults: list[str] = []
    usable: Drafted | None = None  # a draft whose only fault is its expectation
    for _ in range(2):
        try:
            answer = edit(model, request, rejected, faults)
        except BadReply:
            if faults and not usable:
                raise
            faults = ["the reply was not JSON of the form that was asked for"]
            continue
        if not (rejected := answer.draft):
            return Drafted(None, f"the model declined: {answer.reason}")
        expect, unfit = _expectation(rejected, plain, motives)
        entry, dropped = _placed(_worded(rejected, plain, motives, view), expect, rejected, motives, history)
        if predecessor := next((kept for kept in full if kept.id == rejected.replaces), None):
            entry = merged(entry, predecessor, motives)
        if not (faults := _faults(rejected, entry, request)):
            usable = Drafted(
                entry,
                answer.reason,
                rejected.quote,
                (*([f"the model's expectation was dropped: {unfit}"] if unfit else []), *dropped),
                rejected.personal,
                rejected.repeats or repeated(entry, rules),
                rejected.contradicts or contradicted(entry, rules),
            )
            if not unfit or entry.expect:
                break
        faults += [f"{unfit}; mend `expect`, or make it null"] if unfit else []
    return usable or Drafted(None, f"the model's draft was rejected: {faults[0]}")


def _expectation(draft: Draft, plain: Entry, motives: Sequence[Motive]) -> tuple[Expectation | None, str]:
    """Return the model's expectation if the agent broke it before the complaint.

    Otherwise return code's, and why.
    """
    own = plain.expect and plain.expect.replacing(enforce=None)
    if not draft.expect:
        return (own if own and any(motive.shows_broken(own) for motive in motives) else None), ""
    try:
        expectation = checked_expectation({k: v for k, v in draft.expect.items() if v and k != "enforce"})
    except RematchError as error:
        return own, str(error)
    if not any(motive.shows_broken(expectation) for motive in motives):
        return own, "nothing that the agent had done by then breaks it"
    return expectation, ""


def _placed(
    entry: Entry,
    expect: Expectation | None,
    draft: Draft,
    motives: Sequence[Motive],
    history: Sequence[Digest],
) -> tuple[Entry, list[str]]:
    """Decide where the entry applies: by its expectation, or else the model's paths, or else the derived
    trigger.
    """
    dropped = []
    entry = with_warning(replace(entry, expect=expect), motives, history)
    if draft.paths is not None and not expect:
        paths = Trigger(paths=draft.paths)
        if not any(map(glob_fault, draft.paths)) and hits_all(paths, motives[:1]):
            entry = replace(entry, trigger=paths)
        else:
            dropped.append("the model's paths were dropped: the session touched no such file")
    if draft.guard and not entry.enforcement:
        if motives[0].text and guard_passes(draft.guard, motives, history):
            entry = replace(entry, guard=draft.guard)
        else:
            dropped.append("the model's guard was dropped: it misses the call, or matches many others")
    elif draft.guard:
        dropped.append("the model's guard was dropped: the expectation warns in its place")
    return replace(entry, trigger=Trigger()) if expect else entry, dropped


def _faults(draft: Draft, entry: Entry, request: DraftRequest) -> list[str]:
    faults = [fault.message for fault in lint(entry)]
    if not words(entry.text):
        faults.append("text has no words")
    if not is_quoted(draft.quote, request.motives):
        faults.append("quote is not in what the user said; copy a phrase of it exactly")
    if request.must_replace and not entry.replaces:
        faults.append(f"replaces must be one of {', '.join(kept.id for kept in request.must_replace)}")
    return faults


def _worded(draft: Draft, plain: Entry, motives: Sequence[Motive], view: View) -> Entry:
    taken = view.entry_paths
    name = class_name(draft.id) or ""
    sessions = len({motive.digest.session for motive in motives})
    cause = "what the user said" if motives[0].text else "tool errors"
    return replace(
        plain,
        id=id_for(draft.text, taken) if id_fault(name) else free_id(name, taken),
        text=draft.text,
        # Prefer the class from the session's labels, since past sessions are already filed under it.
        redirect_class=motives[0].redirect_class or class_name(draft.redirect_class) or plain.redirect_class,
        cues=_cues(draft.cues) or _cues(plain.cues),
        # The editor's own reason may quote the transcript, which stays out of Git.
        reason=f"Drafted by a model from {cause} in {sessions} session{'s' if sessions > 1 else ''}.",
        source=MODEL_SOURCE,
    )


def _cues(given: Sequence[str]) -> tuple[str, ...]:
    """Filter the model's cues.

    One cue is enough for a recurrence, so vague and everyday words are left out.
    """
    short = (one_line(cue).casefold() for cue in given if len(words(cue)) <= _WORDS_IN_CUE)
    telling = (cue for cue in short if subjects(cue) and not is_everyday(stem_phrase(cue)))
    return tuple(dict.fromkeys(telling))[: CUES + 1]
