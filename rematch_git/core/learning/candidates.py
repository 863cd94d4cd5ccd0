"""From motives to a candidate entry: all of it but a model's words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from rematch_git.core.classifier.prose import own_words
from rematch_git.core.decision import Status
from rematch_git.core.digest import Digest
from rematch_git.core.entry import Entry, one_line
from rematch_git.core.gate import Refusal, kept_in_scope, limits_passed, same_predicate
from rematch_git.core.learning.derive import class_for, cues_for, derive_trigger, id_for, widened_trigger
from rematch_git.core.learning.motives import Motive
from rematch_git.core.learning.subjects import private, subjects
from rematch_git.core.library import Library
from rematch_git.core.policy import Caps
from rematch_git.core.predicate import Trigger, match

MOTIVES_USED = 8
HISTORY_USED = 200
_LONGEST_TEXT = 400
_KEPT_CAPS = ("kept_general", "kept_per_branch")
_OUTBURST = re.compile(
    r"""(?ix) ^ (?:
        (?: no+ | nope | wait | stop | ugh | again | hey | (?:that['’]?s[ ])? wrong ) [ ]? [,.!:;–—-]+ [ ]
      | (?:please[ ])? remember (?:[ ]this)? (?: [,:] | [ ]that | [ ]to ) [ ]
      | i[ ] (?:already[ ])? told[ ]you (?: [ ]to | , | [ ]that )? [ ]
    )+"""
)


def plain_candidate(
    motives: Sequence[Motive], text: str, history: Sequence[Digest], library: Library
) -> Entry:
    """An entry in the user's own words. `motives` has the most important first."""
    motives = motives[:MOTIVES_USED]
    own = {motive.digest.session for motive in motives}
    tasks = [digest.task for digest in history[-HISTORY_USED:] if digest.session not in own]
    lesson, cues = lesson_in(text), cues_for(motives)
    labelled = next((motive.redirect_class for motive in motives if motive.redirect_class), None)
    return Entry(
        id=id_for(lesson, {entry.id for entry in library.entries}),
        text=lesson,
        trigger=derive_trigger(motives, tasks),
        redirect_class=labelled or class_for(cues),
        cues=cues,
        evidence=tuple(dict.fromkeys(motive.evidence for motive in motives)),
    )


def lesson_in(complaint: str) -> str:
    """The complaint without what was pasted into it, its opening outburst, secrets or home folders."""
    text = one_line(own_words(private(complaint)))
    text = _OUTBURST.sub("", text) or text
    if len(text) > _LONGEST_TEXT:
        sentences = re.match(r".*[.!?。](?=\s)", text[:_LONGEST_TEXT])
        text = sentences[0] if sentences else text[:_LONGEST_TEXT]
    first = text.partition(" ")[0]
    # A name such as pnpm keeps its case.
    return text[0].upper() + text[1:] if first and not subjects(first) and first[0].isalpha() else text


def obstacle(candidate: Entry, library: Library, caps: Caps, now: datetime) -> Refusal | None:
    """What rules out reflection for this predicate, whatever the editor would write."""
    for trial in same_predicate(candidate, library):
        if trial.status is Status.PROVISIONAL:
            return Refusal(
                "on-trial", f"{trial.entry.id} is on trial with this predicate ({candidate.trigger})"
            )
    # A kept cap is no obstacle while there is an entry to merge with.
    passable = _KEPT_CAPS if must_replace(candidate, library, caps, now) else ()
    return next((r for r in limits_passed(candidate, library, caps, now) if r.limit not in passable), None)


def must_replace(candidate: Entry, library: Library, caps: Caps, now: datetime) -> list[Entry]:
    """At their cap, the kept entries that have no successor on trial. Two successors would pass the cap."""
    if not any(refusal.limit in _KEPT_CAPS for refusal in limits_passed(candidate, library, caps, now)):
        return []
    challenged = {trial.entry.replaces for trial in library if trial.status is Status.PROVISIONAL}
    return [trial.entry for trial in kept_in_scope(candidate, library) if trial.entry.id not in challenged]


def merged(candidate: Entry, predecessor: Entry, motives: Sequence[Motive]) -> Entry:
    """The candidate as a successor. It applies wherever its predecessor did, and to its own sessions."""
    wider = widened_trigger(predecessor.trigger, motives, ())
    options = (predecessor.trigger, wider, Trigger(wider.stems), Trigger(paths=wider.paths), Trigger())
    tasks = [motive.digest.task for motive in motives]
    return replace(
        candidate,
        replaces=predecessor.id,
        trigger=next(option for option in options if all(match(option, task).hit for task in tasks)),
        redirect_class=predecessor.redirect_class or candidate.redirect_class,
        cues=tuple(dict.fromkeys(predecessor.cues + candidate.cues)),
        domain=predecessor.domain,
        families=predecessor.families,
        sibling_of=predecessor.sibling_of,
        guard=predecessor.guard or candidate.guard,
        expect=predecessor.expect or candidate.expect,
        procedure=predecessor.procedure,
        script=predecessor.script,
    )
