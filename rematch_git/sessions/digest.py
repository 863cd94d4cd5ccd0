"""A digest is what rematch records of one session: the user's words and the agent's tool calls.

It is private, so it is kept in the journal and never in Git.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from rematch_git.base.times import from_epoch
from rematch_git.sessions.clusters import Failure
from rematch_git.sessions.extensions import SeenExtension
from rematch_git.sessions.given_rules import GivenRules
from rematch_git.sessions.predicate import Task
from rematch_git.sessions.redirects import Kind
from rematch_git.sessions.session import LabelSource, Via
from rematch_git.sessions.steps import Steps, ToolCall, Where

# Raise it when the record or a host's reader changes: transcripts that still exist are then read again.
FORMAT = 3
_FIRST_WITH_STEPS = 2


@dataclass(frozen=True, slots=True)
class LabelledInput:
    """Something that the user typed, and whether it corrects the agent (a "redirect")."""

    text: str
    via: Via = Via.PROMPT
    previous: str = ""  # the end of what the agent said before it
    kind: Kind | None = None  # None when it is no redirect
    topical: bool = False  # False when a redirect names no topic, so that its class is unknown
    redirect_class: str | None = None  # the subject of the correction; set only by a labelling model


@dataclass(frozen=True, slots=True)
class Arrival:
    """How far a session had come when it was given an entry, which can be late if it was resumed.

    What happened before that does not count against the entry.
    """

    marker: str = ""  # the entry's trial, or the version that was withheld
    inputs: int = 0  # includes the input that the agent answered next, which is about its earlier work
    calls: int = 0
    interrupts: int = 0
    threads: tuple[int, ...] | None = None  # the agents that got a tracked rule, if some did not


@dataclass(frozen=True)
class Digest:
    session: str  # the hash of the id
    id: str  # the host's own id of the session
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
    guarded: tuple[str, ...] = ()  # the entry's trial, once for each time that it warned or blocked
    skills_opened: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()  # subagents' too, by time; format 1 has only some, cut short
    labels: LabelSource = "embedded"
    classes_offered: tuple[str, ...] = ()  # the classes that the labelling model could choose from
    model: str = ""  # the one that gave most of the main thread's replies
    arrivals: tuple[Arrival, ...] = ()  # for each entry that was given after the agent had begun to work
    host_version: str = ""  # empty if the host records none, and before format 3
    where: Where = Where()  # noqa: RUF009  # where the session started; not known before format 3
    rules_given: tuple[GivenRules, ...] = ()  # where the transcript records the rule files that were loaded
    extensions: tuple[SeenExtension, ...] = ()  # where the transcript lists them, or shows a call
    format: int = 1

    @cached_property
    def steps(self) -> Steps | None:
        """None for a digest of format 1, which did not record every call."""
        return Steps(self.calls) if self.format >= _FIRST_WITH_STEPS else None

    @cached_property
    def inherited_calls(self) -> int:
        """How many of the calls a fork has from the session that it was forked from. They come first."""
        return next((number for number, call in enumerate(self.calls) if call.input >= 0), len(self.calls))

    @property
    def start(self) -> datetime:
        """When the session began. Hosts read rule files then, so it never saw a rule that was added later."""
        calls = self.calls[self.inherited_calls :]
        return from_epoch(calls[0].at) if calls and calls[0].at else self.at

    @property
    def asked(self) -> list[str]:
        """The inputs that state the task: all but corrections. The first stays even if the user marked it."""
        inputs = enumerate(self.inputs)
        return [said.text for at, said in inputs if said.kind is None or (at == 0 and said.kind is Kind.MARK)]

    @cached_property
    def task(self) -> Task:
        return Task.of(self.asked, self.paths)

    def has_the_same_inputs(self, other: "Digest") -> bool:
        """Whether both have the same inputs, so that labels and marks of one fit the other."""
        return [said.text for said in self.inputs] == [said.text for said in other.inputs]

    def with_deliveries_of(self, known: "Digest") -> "Digest":
        """A copy that also has the entries which an earlier digest of this session records as given.

        A transcript does not show exports and tracked rules, so reading it again would lose them.
        """
        only_known = set(known.loaded) - set(self.loaded)
        return replace(
            self,
            loaded=tuple(dict.fromkeys([*self.loaded, *known.loaded])),
            arrivals=(*self.arrivals, *(each for each in known.arrivals if each.marker in only_known)),
            exported=tuple(dict.fromkeys([*self.exported, *known.exported])),
        )

    def or_better(self, known: "Digest | None") -> "Digest":
        """Chooses between two digests of one session: the one with more events, or else a model's labels.

        Formats count events differently. So a digest in a newer format wins if it is of the same transcript,
        and takes over the model's labels.
        """
        if known is None:
            return self
        if known.format < self.format and known.source == self.source and known.at <= self.at:
            if known.labels != "model" or not self.has_the_same_inputs(known):
                return self
            return replace(self, inputs=known.inputs, labels="model", classes_offered=known.classes_offered)
        return max(self, known, key=lambda digest: (digest.events, digest.labels == "model"))


def storable(name: str) -> str:
    """Escapes the bytes in a file's or branch's name that are not UTF-8, so that JSON can hold the name."""
    return name.encode(errors="backslashreplace").decode()
