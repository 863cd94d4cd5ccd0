"""From a session's digest to its row: the predicate, recurrence and harm for each entry."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from rematch_git.core.clusters import Failure
from rematch_git.core.decision import Decision
from rematch_git.core.digest import Digest, Said
from rematch_git.core.entry import Entry, Evidence
from rematch_git.core.library import Library
from rematch_git.core.predicate import Task, match
from rematch_git.core.redirects import Kind
from rematch_git.core.rows import FORMAT, MarkRow, Result, Row, SessionRow, standing_marks
from rematch_git.core.skill import skill_name
from rematch_git.core.words import Vocabulary, words

SIGNATURES_IN_ROW = 100
_PLAIN_REJECTIONS = (Kind.REVERT, Kind.NEGATION, Kind.MARK)


def cues_by_class(holders: Iterable[Entry | Decision]) -> dict[str, tuple[str, ...]]:
    """Entries of one class pool their cues. A class with none is recognised by the words of its name."""
    pooled: dict[str, tuple[str, ...]] = {}
    for holder in holders:
        if holder.redirect_class:
            pooled[holder.redirect_class] = (*pooled.get(holder.redirect_class, ()), *holder.cues)
    return {
        name: cues or tuple(word for word in words(name) if len(word) > 3 and word != "wrong")
        for name, cues in pooled.items()
    }


def classes_cued(text: str, cues: Mapping[str, Sequence[str]]) -> list[str]:
    vocabulary = Vocabulary([text])
    return [name for name, class_cues in cues.items() if any(cue in vocabulary for cue in class_cues)]


@dataclass(frozen=True)
class Reading:
    """A digest, ready to be held against entries."""

    digest: Digest
    cues: Mapping[str, Sequence[str]]
    marks: Mapping[int, MarkRow]

    @cached_property
    def task(self) -> Task:
        # The first input states the task, even where the user had no other input to mark.
        inputs = enumerate(self.digest.inputs)
        return Task.of([said.text for at, said in inputs if not self._redirects(at, said)], self.digest.paths)

    def _redirects(self, index: int, said: Said) -> bool:
        if index in self.marks:
            return index > 0 and self.marks[index].redirect
        return said.kind is not None

    @cached_property
    def classes(self) -> dict[int, list[str]]:
        """The known classes of each redirect. Cues stand in for a class that no model was asked about."""
        unasked = {name: cues for name, cues in self.cues.items() if name not in self.digest.classes_offered}
        return {
            index: classes_cued(said.text, unasked) + ([said.redirect_class] if said.redirect_class else [])
            for index, said in enumerate(self.digest.inputs)
            if said.kind
        }

    def recurrences(self, redirect_class: str | None) -> list[int]:
        """The inputs that the classifier holds against an entry. Marks are applied when rows are folded."""
        found = []
        for index, classes in self.classes.items():
            said = self.digest.inputs[index]
            if redirect_class is None or not (classes or said.topical):
                recurred = said.kind in _PLAIN_REJECTIONS
            else:
                recurred = redirect_class in classes
            if recurred:
                found.append(index)
        return found

    def new_clusters(self, baseline: frozenset[str]) -> list[tuple[Failure, ...]]:
        clusters = self.digest.clusters
        return [errors for errors in clusters if any(error.signature not in baseline for error in errors)]

    def result(self, admission: Decision, evidence: Sequence[Evidence] = ()) -> Result:
        digest, trial = self.digest, admission.trial
        motives = [item.input for item in evidence if item.session == digest.session]
        harm: list[Literal["cluster", "interrupt"]] = []
        if self.new_clusters(admission.baseline):
            harm.append("cluster")
        if digest.interrupts:
            harm.append("interrupt")
        loaded, hit = trial in digest.loaded, match(admission.trigger, self.task).hit
        recurrences = self.recurrences(admission.redirect_class)
        if not hit:  # a plain "no" in an unrelated session says nothing about this entry
            recurrences = [at for at in recurrences if admission.redirect_class in self.classes[at]]
        return Result(
            entry=admission.entry,
            version=admission.version,
            round=admission.round,
            loaded=loaded,
            hit=hit,
            # The redirect that an entry was written for is no recurrence when that session is resumed.
            recurrence=tuple(at for at in recurrences if at not in motives),
            harm=tuple(harm),
            withheld=not loaded and trial.partition("@")[2] in digest.withheld,
            exported=any(key.startswith(f"{admission.entry}@") for key in digest.exported),
            motivating=bool(motives),
            guarded=digest.guarded.count(trial),
            opened=skill_name(admission.entry) in digest.skills_opened,
        )


def admissions_for(digest: Digest, library: Library) -> list[Decision]:
    """The trials that a session speaks about: those that it names, and those running in its scope."""
    running = [
        trial.key
        for trial in library
        if trial.admission
        and trial.admission.at <= digest.at
        and trial.entry.in_scope(digest.branch)
        and not any(key.startswith(f"{trial.entry.id}@") for key in digest.loaded)
        and not trial.status.archived
    ]
    named = sorted({*digest.loaded, *digest.guarded, *digest.exported, *running})
    return [admission for admission in map(library.admission_of, named) if admission]


def reading_of(digest: Digest, library: Library, rows: Iterable[Row] = ()) -> Reading:
    cues = cues_by_class([*library.entries, *admissions_for(digest, library)])
    return Reading(digest, cues, standing_marks(rows))


def row_of(digest: Digest, library: Library, earlier: Sequence[Row] = ()) -> SessionRow:
    """`earlier` are the rows that the session already has."""
    reading = reading_of(digest, library, earlier)
    results = []
    for admission in admissions_for(digest, library):
        trial = library.get(admission.entry)
        result = reading.result(admission, trial.entry.evidence if trial else ())
        if result.loaded or result.hit or result.recurrence or result.guarded:
            results.append(result)
    return SessionRow(
        format=FORMAT,
        session=digest.session,
        at=digest.at,
        branch=digest.branch,
        host=digest.host,
        family=digest.family,
        events=digest.events,
        inputs=len(digest.inputs),
        turns=digest.turns,
        tokens=digest.tokens,
        labels=digest.labels,
        marks=sum(isinstance(row, MarkRow) for row in earlier),
        errors=digest.errors[:SIGNATURES_IN_ROW],
        results=tuple(results),
    )
