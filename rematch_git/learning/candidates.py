"""Builds a candidate entry from the user's complaints, without a model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from rematch_git.base.private_text import private
from rematch_git.base.words import stem
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry, one_line
from rematch_git.entries.gate import Refusal, kept_in_scope, limits_passed, same_predicate
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.policy import Caps
from rematch_git.expectations.covering import banned
from rematch_git.expectations.forms import Ban, Expectation, Requirement
from rematch_git.learning.complaint_expectations import expectation_for
from rematch_git.learning.guard_proposals import with_warning
from rematch_git.learning.motives import Motive
from rematch_git.learning.triggers_and_cues import class_for, cues_for, derive_trigger, hits_all
from rematch_git.rules.english.complaints import without_outburst
from rematch_git.rules.english.cues import cues_for_text, is_everyday
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.subjects import subjects
from rematch_git.rules.entry_ids import id_for
from rematch_git.sessions.classifier.prose import own_words
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import Trigger
from rematch_git.sessions.steps import Action

MOTIVES_USED = 8
HISTORY_USED = 200
_LONGEST_TEXT = 400
_NO_ENTRYS_GLOB = "\0"
_KEPT_CAPS = ("kept_general", "kept_per_branch")


def plain_candidate(
    motives: Sequence[Motive], text: str, history: Sequence[Digest], library: Library, scope: Scope
) -> Entry:
    """Build an entry in the user's own words. `motives` has the most important first, and may be empty."""
    motives = motives[:MOTIVES_USED]
    own = {motive.digest.session for motive in motives}
    tasks = [digest.task for digest in history[-HISTORY_USED:] if digest.session not in own]
    lesson = lesson_in(text)
    expect = expectation_for(lesson, motives, history[-HISTORY_USED:], scope)
    cues = _cues_of_order(expect) or (cues_for(motives) if motives else cues_for_text(lesson))
    # Drop a task runner, such as `npm` in `npm run lint`, from the cues: it appears in complaints about
    # anything.
    cues = (
        tuple(cue for cue in cues if not (expect and re.search(rf"\b{re.escape(cue)} run ", lesson))) or cues
    )
    labelled = next((motive.redirect_class for motive in motives if motive.redirect_class), None)
    entry = Entry(
        id=id_for(lesson, {entry.id for entry in library.entries}),
        text=lesson,
        trigger=Trigger() if expect else derive_trigger(motives, tasks, lesson),
        redirect_class=labelled or class_for(cues),
        cues=cues,
        expect=expect,
        evidence=tuple(dict.fromkeys(motive.evidence for motive in motives)),
    )
    return with_warning(entry, motives, history)


def _cues_of_order(expect: Expectation | None) -> tuple[str, ...]:
    """Return cues for an expectation that requires a command: the command, and the name of its task."""
    must = expect.must if isinstance(expect, Requirement) else None
    command = must.values[0] if must and must.action is Action.RUN else ""
    if command.count("|") < 2:  # a long list of alternatives did not come from the complaint's words
        command = re.sub(r"\|\S+|\*", "", command)
    if not re.fullmatch(r"[\w:. -]+", command):
        return ()
    task = command.split()[-1]
    is_telling = subjects(task) and not is_everyday(stem(task))
    return (command, task) if is_telling and task != command else (command,)


def lesson_in(complaint: str) -> str:
    """The complaint without what was pasted into it, its opening outburst, secrets or home folders."""
    text = one_line(own_words(private(complaint)))
    text = without_outburst(text)
    if len(text) > _LONGEST_TEXT:
        sentences = re.match(r".*[.!?。](?=\s)", text[:_LONGEST_TEXT])
        text = sentences[0] if sentences else text[:_LONGEST_TEXT]
    first = text.partition(" ")[0]
    # A name such as pnpm keeps its case.
    return text[0].upper() + text[1:] if first and not subjects(first) and first[0].isalpha() else text


def obstacle(
    candidate: Entry, library: Library, caps: Caps, now: datetime, *, may_narrow: bool = False
) -> Refusal | None:
    """Return why no entry for these sessions could be admitted, whatever the model would write, or None.

    With `may_narrow`, a candidate without a trigger is not compared by trigger, as the model may give it one.
    """
    if may_narrow and not candidate.expect and candidate.trigger == Trigger():
        candidate = replace(candidate, trigger=Trigger(paths=(_NO_ENTRYS_GLOB,)))
    for trial in (*same_predicate(candidate, library), *_narrower_bans(candidate, library)):
        if trial.status is Status.PROVISIONAL:
            return Refusal(
                "on-trial", f"{trial.entry.id} is on trial with this trigger ({candidate.applies})"
            )
    # The cap on kept entries is no obstacle if the candidate can replace one of them.
    passable = _KEPT_CAPS if must_replace(candidate, library, caps, now) else ()
    return next((r for r in limits_passed(candidate, library, caps, now) if r.limit not in passable), None)


def _narrower_bans(candidate: Entry, library: Library) -> Iterator[Trial]:
    """Yield the entries whose ban the candidate's covers, as a ban on `npm` covers one on `npm install`."""
    for trial in library:
        entry, ours = trial.entry, candidate.expect
        is_rival = entry.capped and entry.branch == candidate.branch and entry.id != candidate.replaces
        if is_rival and ours and isinstance(entry.expect, Ban) and banned(entry.expect.never, ours):
            yield trial


def must_replace(candidate: Entry, library: Library, caps: Caps, now: datetime) -> list[Entry]:
    """If the kept entries are at their cap, return those that the candidate may replace: those with no
    successor on trial.
    """
    if not any(refusal.limit in _KEPT_CAPS for refusal in limits_passed(candidate, library, caps, now)):
        return []
    challenged = {trial.entry.replaces for trial in library if trial.status is Status.PROVISIONAL}
    return [trial.entry for trial in kept_in_scope(candidate, library) if trial.entry.id not in challenged]


def merged(candidate: Entry, predecessor: Entry, motives: Sequence[Motive]) -> Entry:
    """Make the candidate a successor of a kept entry.

    It applies wherever that did, and to its own sessions.
    """
    known = predecessor.trigger
    options = (known, Trigger(known.stems), Trigger(paths=known.paths), Trigger())
    return replace(
        candidate,
        replaces=predecessor.id,
        trigger=next(option for option in options if hits_all(option, motives)),
        redirect_class=predecessor.redirect_class or candidate.redirect_class,
        cues=tuple(dict.fromkeys(predecessor.cues + candidate.cues)),
        domain=predecessor.domain,
        families=predecessor.families,
        sibling_of=predecessor.sibling_of,
        guard=predecessor.guard or candidate.guard,
        # Keep the predecessor's expectation, or its lack of one. The new one would narrow where the entry
        # applies.
        expect=predecessor.expect,
        procedure=predecessor.procedure,
        script=predecessor.script,
    )
