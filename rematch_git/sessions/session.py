"""One conversation with an agent, in terms that no host owns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from rematch_git.sessions.extensions import SeenExtension

LabelSource = Literal["embedded", "model"]  # who decided which inputs are corrections


class Via(StrEnum):
    """How a human input reached the agent."""

    PROMPT = "prompt"
    MID_RUN = "mid-run"
    REFUSAL = "refusal"
    PLAN = "plan"  # the title of an approved plan, in a session in which the user typed nothing


class Ending(StrEnum):
    """How a tool call ended. Only OK and ERROR take part in clusters."""

    OK = "ok"
    ERROR = "error"
    NOTHING_FOUND = "nothing-found"  # a search without a match, whatever the host flags it as
    REFUSED = "refused"  # by the user
    BLOCKED = "blocked"  # by rematch, another hook or a permission rule
    ABORTED = "aborted"  # cut off, or left without a result


# A long session has 100,000 events, and a frozen dataclass takes several times as long to make.
class Event(Struct, frozen=True, kw_only=True, gc=False):
    at: float = 0.0  # seconds since the epoch; 0 where the host records no time
    inherited: bool = False  # copied into a fork from the session that it was forked from
    thread: int = 0  # 0 for the main agent; each subagent has a number of its own

    @property
    def subagent(self) -> bool:
        return self.thread > 0


class Input(Event, frozen=True):
    """Words that a person typed for the agent."""

    text: str
    via: Via = Via.PROMPT


class ApprovedPlan(Event, frozen=True):
    """A plan that the user approved elsewhere, with which the host began this session."""

    title: str


class Reply(Event, frozen=True):
    """One model call that was answered, which is one turn."""

    model: str  # without the provider
    tokens: int = 0  # input, cache and output together
    text: str = ""  # the end of what the model said


SUBAGENT_TOOLS = frozenset({"agent", "task", "subagent", "spawn_agent"})  # each host has one of these


class Call(Event, frozen=True):
    """A tool call together with its result."""

    tool: str  # in lower case; every host's shell tool is "bash"
    ending: Ending
    command: str = ""
    read: tuple[str, ...] = ()  # absolute, or relative to the session's cwd
    changed: tuple[str, ...] = ()  # like `read`, what the call named, however it ended
    added: tuple[str, ...] = ()  # for each of `changed`, the lines that were not there before
    message: str = ""  # the result's text, shortened; empty when the call ended OK
    folder: str = ""  # where the call starts, if that is not the session's cwd
    branch: str = ""  # where the host records one for each call
    output: str = ""  # the start and end of what a shell call printed, however it ended
    running: bool = False  # it went on in the background, or the host does not show its exit code
    powershell: bool = False  # the command is known to be in PowerShell, and not in Bash
    removed: tuple[str | None, ...] = ()  # for each of `changed`, the lines that it lost; None if not known
    creates: tuple[
        bool | None, ...
    ] = ()  # for each of `changed`, whether it is a new file; None if not known
    starts: str = ""  # the type of the subagent that it starts, if the call names one


class Interrupt(Event, frozen=True):
    """The user stopped the running agent."""


class Injection(Event, frozen=True):
    """Text from a hook or extension that the host recorded as given to the model."""

    text: str


class Shell(Event, frozen=True):
    """A command that the user ran from inside the host."""

    command: str


class Compaction(Event, frozen=True):
    """The host replaced earlier context with a summary."""


@dataclass(slots=True, frozen=True)
class Session:
    host: str
    id: str
    cwd: str
    # The main thread in the order it happened, abandoned branches included; then each subagent's events.
    events: tuple[Event, ...]
    branch: str | None = None  # where the host records one
    parent: str | None = None  # set when the transcript is a subagent's own
    skipped: tuple[str, ...] = ()  # one note for each line that could not be read, such as "line 7: cut off"
    version: str = ""  # of the host when the session began, where it records one
    extensions: tuple[SeenExtension, ...] = ()
    lacks_prompt: bool = False  # it had one, which this record of it leaves out
