"""A digest: the one record of a session. It stays in the journal, never in Git."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from rematch_git.core.clusters import Failure
from rematch_git.core.predicate import Task
from rematch_git.core.redirects import Kind, names_topic
from rematch_git.core.rows import LabelSource, MarkRow
from rematch_git.core.session import Via
from rematch_git.core.steps import Steps, ToolCall
from rematch_git.core.times import from_epoch

# Raise it when the record or a host's reader changes: transcripts that still exist are then read again.
FORMAT = 2
_FIRST_WITH_STEPS = 2


@dataclass(frozen=True, slots=True)
class LabelledInput:
    """A human input with its label."""

    text: str
    via: Via = Via.PROMPT
    previous: str = ""  # the end of what the agent said before it
    kind: Kind | None = None  # None when it is no redirect
    topical: bool = False  # False when a redirect names no topic, so that its class is unknown
    redirect_class: str | None = None  # only a model names one


@dataclass(frozen=True, slots=True)
class Arrival:
    """How much of a session had passed before the agent first acted on an entry, as after a resume."""

    marker: str = ""  # the entry's trial, or the version that was withheld
    inputs: int = 0  # with the one that it then answered, which speaks of its earlier work
    calls: int = 0
    interrupts: int = 0


@dataclass(frozen=True)
class Digest:
    session: str  # the hash of the id
    id: str
    host: str
    source: str
    at: datetime
    branch: str
    events: int
    family: str
    models: tuple[str, ...]
    tokens: int
    turns: int
    inputs: tuple[LabelledInput, ...]
    paths: tuple[str, ...] = ()
    interrupts: tuple[int, ...] = ()  # each is the index of the input whose run was stopped
    errors: tuple[str, ...] = ()
    clusters: tuple[tuple[Failure, ...], ...] = ()
    loaded: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    exported: tuple[str, ...] = ()
    guarded: tuple[str, ...] = ()  # a trial for each hit of its guard
    skills_opened: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()  # of all threads, in the order of time; in format 1 some, and cut short
    labels: LabelSource = "embedded"
    classes_offered: tuple[str, ...] = ()  # the classes that the labelling model could choose from
    model: str = ""  # the one that gave most of the main thread's replies
    arrivals: tuple[Arrival, ...] = ()  # of the entries that came when the agent had already worked
    format: int = 1

    @cached_property
    def steps(self) -> Steps | None:
        """None when they are unknown."""
        return Steps(self.calls) if self.format >= _FIRST_WITH_STEPS else None

    @cached_property
    def inherited_calls(self) -> int:
        """How many of the calls a fork has from the session that it was forked from. They come first."""
        return next((number for number, call in enumerate(self.calls) if call.input >= 0), len(self.calls))

    @property
    def start(self) -> datetime:
        """Hosts read rule files when a session starts, so one that was under way did not have a new rule."""
        calls = self.calls[self.inherited_calls :]
        return from_epoch(calls[0].at) if calls and calls[0].at else self.at

    @property
    def asked(self) -> list[str]:
        """The inputs that state the task. The first does even when it is marked."""
        inputs = enumerate(self.inputs)
        return [said.text for at, said in inputs if said.kind is None or (at == 0 and said.kind is Kind.MARK)]

    @cached_property
    def task(self) -> Task:
        return Task.of(self.asked, self.paths)

    def with_marks(self, marks: Mapping[int, MarkRow]) -> "Digest":
        """As the user has corrected its labels. The result is for reading only, and is never stored."""
        inputs = list(self.inputs)
        for index, mark in marks.items():
            if index < len(inputs):
                said = inputs[index]
                kind = Kind.MARK if mark.redirect else None
                inputs[index] = replace(said, kind=kind, topical=mark.redirect and names_topic(said.text))
        return self if tuple(inputs) == self.inputs else replace(self, inputs=tuple(inputs))

    def says_the_same(self, other: "Digest") -> bool:
        """Whether both have the same inputs, so that labels and marks of one fit the other."""
        return [said.text for said in self.inputs] == [said.text for said in other.inputs]

    def knowing(self, known: "Digest") -> "Digest":
        """With the exports and rules in place that it was found to have, which no transcript shows."""
        return replace(
            self,
            loaded=tuple(dict.fromkeys([*self.loaded, *known.loaded])),
            exported=tuple(dict.fromkeys([*self.exported, *known.exported])),
        )

    def or_better(self, known: "Digest | None") -> "Digest":
        """Of two records of a session, the one with most events, then the one that a model labelled.

        Another format counts events in another way, so there the newer reading of a transcript wins.
        """
        if known is None:
            return self
        if known.format < self.format and known.source == self.source and known.at <= self.at:
            if known.labels != "model" or not self.says_the_same(known):
                return self
            return replace(self, inputs=known.inputs, labels="model", classes_offered=known.classes_offered)
        return max(self, known, key=lambda digest: (digest.events, digest.labels == "model"))


def storable(name: str) -> str:
    """Readers give only whole characters, but a file's or branch's name may hold bytes that are no UTF-8."""
    return name.encode(errors="backslashreplace").decode()
