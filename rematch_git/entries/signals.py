"""Turning a session's digest into its row, from which the counters are summed.

For each entry the row says whether the session tested it (a hit), whether the mistake happened again
(recurrence), and whether there was trouble that the entry may have caused (harm).
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from rematch_git.base.words import Vocabulary, words
from rematch_git.entries.decision import Decision
from rematch_git.entries.entry import Entry, Evidence
from rematch_git.entries.library import Library
from rematch_git.entries.rows import FORMAT, EntryResult, MarkRow, Row, SessionRow, standing_marks
from rematch_git.entries.skill import skill_name
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import Judgement, judge
from rematch_git.sessions.clusters import ERRORS_IN_CLUSTER, Failure
from rematch_git.sessions.digest import Arrival, Digest
from rematch_git.sessions.families import model_name
from rematch_git.sessions.predicate import Task, Trigger, match
from rematch_git.sessions.redirects import Kind, names_topic
from rematch_git.sessions.steps import Step

SIGNATURES_IN_ROW = 100
_PLAIN_REJECTIONS = (Kind.REVERT, Kind.NEGATION, Kind.MARK)


def cues_by_class(holders: Iterable[Entry | Decision]) -> dict[str, tuple[str, ...]]:
    """The words that show each class of correction: its entries' cues, or else the words of its name."""
    pooled: dict[str, tuple[str, ...]] = {}
    for holder in holders:
        if holder.redirect_class:
            pooled[holder.redirect_class] = (*pooled.get(holder.redirect_class, ()), *holder.cues)
    return {
        name: cues or tuple(word for word in words(name) if len(word) > 3 and word != "wrong")
        for name, cues in pooled.items()
    }


def classes_cued(text: str, cues: Mapping[str, Sequence[str]]) -> list[str]:
    """The classes of which the text has a cue."""
    vocabulary = Vocabulary([text])
    return [name for name, class_cues in cues.items() if any(cue in vocabulary for cue in class_cues)]


@dataclass(frozen=True)
class Reading:
    """One session, with the cues and the user's marks that are needed to work out each entry's result."""

    digest: Digest
    cues: Mapping[str, Sequence[str]]
    marks: Mapping[int, MarkRow]
    start: Arrival = field(default_factory=Arrival)  # what happened before this point is not counted

    def since_loading(self, trial: str) -> "Reading":
        """The part of the session after the agent was given this entry."""
        markers = (trial, trial.partition("@")[2])
        arrival = next((found for found in self.digest.arrivals if found.marker in markers), None)
        return replace(self, start=arrival) if arrival else self

    @cached_property
    def marked(self) -> Digest:
        return with_marks(self.digest, self.marks)

    @property
    def task(self) -> Task:
        return self.marked.task

    @cached_property
    def classes(self) -> dict[int, list[str]]:
        """The classes of each correction, by its index. Cues find those that no model was asked about."""
        unasked = {name: cues for name, cues in self.cues.items() if name not in self.digest.classes_offered}
        return {
            index: classes_cued(said.text, unasked) + ([said.redirect_class] if said.redirect_class else [])
            for index, said in enumerate(self.digest.inputs)
            if said.kind
        }

    def recurrences(self, admission: Decision) -> list[int]:
        """The indexes of the corrections that count against an entry. The user's marks are applied later."""
        redirect_class, found = admission.redirect_class, []
        for index, classes in self.classes.items():
            said = self.digest.inputs[index]
            if not admission.expect and (redirect_class is None or not (classes or said.topical)):
                recurred = said.kind in _PLAIN_REJECTIONS
            else:
                recurred = redirect_class in classes
            if recurred and index >= self.start.inputs:
                found.append(index)
        return found

    def judgement(self, expectation: Expectation) -> Judgement:
        found = judge(expectation, self.digest.steps, max(self.digest.inherited_calls, self.start.calls))
        if self.start.threads is None:
            return found
        return found.once_told(self.start.calls, self.start.threads, due_by_end=expectation.settled_at_end)

    def named_steps(self, expectation: Expectation) -> list[Step]:
        """The steps that an expectation is about. Only trouble with these counts as its harm."""
        steps = self.digest.steps
        named = [step for pattern in expectation.named for step in pattern.among(steps)] if steps else []
        return [step for step in named if step.number >= self.start.calls]

    def new_clusters(
        self, baseline: Container[str], expectation: Expectation | None = None
    ) -> list[tuple[Failure, ...]]:
        """The clusters of errors with an error that is not in the baseline, which predates the entry."""
        since = [
            tuple(e for e in errors if (e.call or 0) >= self.start.calls) for errors in self.digest.clusters
        ]
        whole = [errors for errors in since if len(errors) >= ERRORS_IN_CLUSTER]
        new = [errors for errors in whole if any(error.signature not in baseline for error in errors)]
        if not (expectation and new):
            return new
        named = {step.number for step in self.named_steps(expectation)}
        return [errors for errors in new if any(error.call in named for error in errors)]

    def interrupts(self, expectation: Expectation | None = None) -> list[int]:
        """For each interrupt that counts as harm, the index of the input whose run the user stopped."""
        if not (expectation and self.digest.interrupts):
            return list(self.digest.interrupts[self.start.interrupts :])
        calls = (step.call for step in self.named_steps(expectation))
        return sorted({call.input for call in calls if call.interrupted and call.input >= 0})

    def may_hit(self, admission: Decision) -> bool:
        """Whether the entry's trigger matches. That is much quicker to learn than the whole result."""
        return admission.trigger == Trigger() or match(admission.trigger, self.task).hit

    def result(
        self, admission: Decision, evidence: Sequence[Evidence] = (), baseline: Container[str] | None = None
    ) -> EntryResult:
        """What the session shows about one entry. A given `baseline` replaces the one in the admission."""
        return self.since_loading(admission.trial)._result(admission, evidence, baseline)

    def _result(
        self, admission: Decision, evidence: Sequence[Evidence], baseline: Container[str] | None
    ) -> EntryResult:
        digest, trial, expectation = self.digest, admission.trial, admission.expect
        motives = [item.input for item in evidence if item.session == digest.session]
        harm: list[Literal["cluster", "interrupt"]] = []
        if self.new_clusters(admission.baseline if baseline is None else baseline, expectation):
            harm.append("cluster")
        if self.interrupts(expectation):
            harm.append("interrupt")
        judgement = self.judgement(expectation) if expectation else Judgement()
        hit = (not expectation or bool(judgement.occasions)) and self.may_hit(admission)
        # An expectation is judged by what the agent did, whichever way the lesson reached it.
        given = (key.partition(".")[0] for key in digest.exported if expectation)
        loaded = trial in digest.loaded or trial.partition(".")[0] in given
        recurrences = self.recurrences(admission)
        if not hit:  # a plain "no" in an unrelated session says nothing about this entry
            recurrences = [at for at in recurrences if admission.redirect_class in self.classes[at]]
        return EntryResult(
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
            broken=len(judgement.broken),
            occasions=len(judgement.occasions),
            since=self.start.inputs if any(index < self.start.inputs for index in self.marks) else 0,
        )


def admissions_for(digest: Digest, library: Library) -> list[Decision]:
    """The admissions of the entries that the session was given, and of those on trial on its branch."""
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
    """The session's row. `earlier` are the rows that it already has, such as the user's marks."""
    reading = reading_of(digest, library, earlier)
    results = []
    # A session counts towards shelving an unused entry only if its row has a result for the entry. With no
    # markers in the transcript, it may have been given any entry, so each gets an empty result.
    unmarked = not (digest.loaded or digest.withheld or digest.exported)
    for admission in admissions_for(digest, library):
        trial = library.get(admission.entry)
        result = reading.result(admission, trial.entry.evidence if trial else ())
        applied = result.hit or result.recurrence or result.broken or result.guarded
        # A team may track hundreds of rules, and they are never shelved, so the idle ones are left out.
        if not applied and trial and trial.entry.in_place:
            continue
        # Without the prompt, nobody knows whether its words would have hit, so the entry was not idle.
        if not applied and admission.trigger.stems and not any(said.text for said in digest.inputs):
            continue
        if result.loaded or applied:
            results.append(result)
        elif unmarked or result.withheld or result.exported:
            results.append(EntryResult(result.entry, result.version, result.round))
    return SessionRow(
        format=FORMAT,
        session=digest.session,
        at=digest.at,
        branch=digest.branch,
        host=digest.host,
        family=digest.family,
        model=model_name(digest.model) if digest.model else "",
        events=digest.events,
        inputs=len(digest.inputs),
        turns=digest.turns,
        tokens=digest.tokens,
        labels=digest.labels,
        marks=sum(isinstance(row, MarkRow) for row in earlier),
        errors=digest.errors[:SIGNATURES_IN_ROW],
        results=tuple(results),
    )


def with_marks(digest: Digest, marks: Mapping[int, MarkRow]) -> Digest:
    """A copy with the labels that the user set with `rematch mark`. It is never stored."""
    inputs = list(digest.inputs)
    for index, mark in marks.items():
        if index < len(inputs):
            said = inputs[index]
            kind = Kind.MARK if mark.redirect else None
            inputs[index] = replace(said, kind=kind, topical=mark.redirect and names_topic(said.text))
    return digest if tuple(inputs) == digest.inputs else replace(digest, inputs=tuple(inputs))
