"""Checks entries that were written by hand against the gate and the lint."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.gate import Refusal, judge
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.lint import lint
from rematch_git.entries.policy import Caps
from rematch_git.reviewing.check.review import Review
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store import clock, revisions
from rematch_git.workflows.admit import SEEN_IN_A_FILE

_NO_CAPS = Caps(*[10**9] * 5)
_FIELDS = {"admissions_per_day": "trigger", "replaces": "replaces", "sibling_of": "sibling_of"}


def findings(review: Review) -> Iterator[CheckFinding]:
    paths, refused, met = review.new.entry_paths, set(), {}
    for trial in review.new.library:
        entry, path = trial.entry, paths[trial.entry.id]
        was = review.old.library.get(entry.id) if review.old else None
        if was and was.entry == entry and not review.everything:
            yield from (
                CheckFinding(
                    Level.NOTICE, FindingKind.REFUSED_ENTRY, path, found.line, found.cause, found.remedy
                )
                for found in review.new.suspicions
                if found.path == path
            )
            continue
        if faults := lint(entry):
            yield from (
                review.at_field(Level.ERROR, FindingKind.REFUSED_ENTRY, path, f.field, f.cause, f.remedy)
                for f in faults
            )
            continue
        here, at_birth = _refusals(review, trial, was) if trial.status is Status.PROVISIONAL else (None, None)
        if at_birth:
            refused.add(entry.id)
            field = _FIELDS.get(at_birth.limit, "text")
            cause, remedy = (
                f"`rematch add` would refuse this entry: {at_birth.cause}",
                _for_a_file(at_birth, entry),
            )
            yield review.at_field(Level.ERROR, FindingKind.REFUSED_ENTRY, path, field, cause, remedy)
        elif here and (twin := review.new.library.get(here.duplicate_of)) and not twin.status.archived:
            met[frozenset((entry.id, twin.entry.id))] = entry.id, twin.entry.id
    for name, other in met.values():
        if other not in refused:
            cause, remedy = f"{other} says the same as {name}", "use `rematch retire` on one of the two"
            yield review.at_field(Level.NOTICE, FindingKind.DUPLICATE, paths[name], "text", cause, remedy)


def _refusals(review: Review, trial: Trial, was: Trial | None) -> tuple[Refusal | None, Refusal | None]:
    """Return the gate's refusal now, and its refusal at the commit that added the entry.

    Either may be None.
    """
    entry, library, now = trial.entry, review.new.library, clock.now()
    if review.local and review.repo.settings.enabled:
        library = library.adding(
            *review.repo.view(personal=False).library.decisions
        )  # one that waits may have made room
    by_hand = not _passed_the_gate(library[entry.id])
    unadmitted = review.everything and not review.new.library.life_of(entry.id)
    caps = review.new.policy.caps if by_hand and (unadmitted or not _held_a_place(was, entry)) else _NO_CAPS
    here = judge(entry, _with_unseen_admitted(library, now), caps, now)
    return here, _refusal_at_birth(review, entry, library, caps) if here and by_hand else None


def _held_a_place(was: Trial | None, entry: Entry) -> bool:
    """Whether the entry was already on trial, so that editing it takes no further place under the caps."""
    return bool(
        was and was.status is Status.PROVISIONAL and was.entry.capped and was.entry.branch == entry.branch
    )


def _passed_the_gate(trial: Trial) -> bool:
    return any(d.status is Status.PROVISIONAL and d.because != SEEN_IN_A_FILE for d in trial.decisions)


def _refusal_at_birth(review: Review, entry: Entry, library: Library, caps: Caps) -> Refusal | None:
    """Judge the entry beside the entries that its author could see.

    Those of one commit are taken in the order of their ids.
    """
    repo, now = review.repo, clock.now()
    beside, parents, born = library, tuple(review.heads), now
    for commit in revisions.history(repo.git, review.heads, review.new.entry_paths[entry.id]):
        if _has(repo.at(commit.id).library, entry):
            beside, parents, born = _as_its_author_saw(review, commit), commit.parents, commit.at
            break
    older = [repo.at(parent).library for parent in parents]
    seen = [
        other
        for other in library.entries
        if other.id in (entry.replaces, entry.sibling_of)
        or (_has(beside, other) and (other.id < entry.id or _came_first(other, older, library)))
    ]
    # Later retirements count, since they make room. Later keeps do not count against the entry.
    decisions = [d for d in library.decisions if d.status is not Status.KEPT or d in beside.decisions]
    return judge(entry, _with_unseen_admitted(Library(seen, decisions), born, older), caps, now)


def _as_its_author_saw(review: Review, commit: revisions.LoggedCommit) -> Library:
    view = review.repo.at(commit.id)
    unseen = revisions.arrived_unseen(review.repo.git, commit, view.policy.entries_dir)
    return Library(
        (entry for entry in view.library.entries if view.entry_paths[entry.id] not in unseen),
        (decision for path, decision in view.decisions_by_path.items() if path not in unseen),
    )


def _came_first(other: Entry, older: list[Library], library: Library) -> bool:
    return _passed_the_gate(library[other.id]) or any(_has(before, other) for before in older)


def _has(library: Library, entry: Entry) -> bool:
    trial = library.get(entry.id)
    return trial is not None and trial.entry.version == entry.version


def _with_unseen_admitted(library: Library, at: datetime, older: list[Library] | None = None) -> Library:
    """Add stand-in admissions for entries that have none yet, so that they count towards the daily cap."""
    blank = Decision("", Status.PROVISIONAL, "", SEEN_IN_A_FILE, "", 1, at, "user")
    unseen = [t.entry for t in library if not t.decisions and not any(_has(o, t.entry) for o in older or ())]
    return library.adding(*(replace(blank, entry=entry.id, version=entry.version) for entry in unseen))


def _for_a_file(refusal: Refusal, entry: Entry) -> str:
    """Reword the gate's remedy, which names options of `rematch add`, for someone who edits the file
    by hand.
    """
    if refusal.duplicate_of:
        return f"add `replaces: {refusal.duplicate_of}` to revise it, or `rematch retire {entry.id}`"
    remedy = refusal.remedy.replace("give other --stems or --paths", "give it another trigger")
    return remedy.replace("--replaces ID", "a line `replaces: ID`")
