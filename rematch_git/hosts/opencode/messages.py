"""OpenCode 1's messages and their parts, which are the same in an export and in its database."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from rematch_git.hosts.endings import failure, is_bare_reason
from rematch_git.hosts.records import Notes, decode, seconds, text_of, token_sum, value_of
from rematch_git.hosts.thread import OpenCall, Thread
from rematch_git.sessions.session import Ending, Session, Via

Json = bytes | str | Raw

_UNUSED_PARTS = frozenset(
    {"agent", "file", "patch", "reasoning", "retry", "snapshot", "step-finish", "step-start", "subtask"}
)
_USER_SHELL = "The following tool was executed by the user"
_REFUSALS = ("The user rejected permission", "The user dismissed this question")
_ABORTS = (
    "Tool execution aborted",
    "[Tool execution was interrupted]",
    "The operation was aborted",
    "Aborted",
)
_RULE = "The user has specified a rule which prevents"


class Time(Struct, gc=False):
    created: Any = None


class Cache(Struct, gc=False):
    read: float | None = 0
    write: float | None = 0


class Tokens(Struct, gc=False):
    input: float | None = 0
    output: float | None = 0
    reasoning: float | None = 0
    cache: Cache = field(default_factory=Cache)

    @property
    def total(self) -> int:
        return token_sum(self.input, self.output, self.reasoning, self.cache.read, self.cache.write)


class Problem(Struct, gc=False):
    name: str = ""


class Message(Struct, gc=False):
    role: str
    time: Time = field(default_factory=Time)
    model_id: str | None = field(default=None, name="modelID")
    tokens: Tokens = field(default_factory=Tokens)
    error: Problem | None = None
    summary: Raw = Raw()  # `true` on the reply that compacts; on a user's message, the diffs of the turn


class Metadata(Struct, gc=False):
    exit: Any = None
    rematch: Any = None
    loaded: Any = None  # the rule files that a read brought along
    diff: Any = None


class State(Struct, gc=False):
    status: str = ""
    input: Any = None
    output: Raw = Raw()
    error: Any = None
    metadata: Metadata | None = None


class Part(Struct, gc=False):
    type: str
    text: str = ""
    synthetic: bool | None = None
    ignored: bool | None = None
    metadata: Metadata | None = None
    tool: str = "unknown"
    state: State | None = None


_MESSAGE = Decoder(Message)
_PART = Decoder(Part)


@dataclass(frozen=True, slots=True)
class Header:
    id: str
    cwd: str
    parent: str | None
    created: float
    version: str = ""

    def session(self, thread: Thread, notes: Notes) -> Session:
        # A fork copies messages with their times, so they are older than the session itself.
        events = thread.events(forked_at=self.created)
        return Session(
            "opencode",
            self.id,
            self.cwd,
            events,
            parent=self.parent,
            skipped=notes.skipped,
            version=self.version,
        )


def session_of(header: Header, messages: Iterable[tuple[Json, Iterable[Json]]]) -> Session:
    reader = _Reader(Thread(subagent=header.parent is not None))
    notes = Notes("message")
    for notes.number, (data, parts) in enumerate(messages, 1):
        if message := decode(_MESSAGE, data):
            reader.add(message, _readable(parts, notes))
        else:
            notes.note_unfamiliar()
    return header.session(reader.thread, notes)


def _readable(parts: Iterable[Json], notes: Notes) -> list[Part]:
    readable = []
    for data in parts:
        part = decode(_PART, data)
        if part is None:
            notes.note_unfamiliar()
        elif part.type in ("text", "tool", "compaction"):
            readable.append(part)
        elif part.type not in _UNUSED_PARTS:
            notes.note_unknown(part.type)
    return readable


class _Reader:
    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self._user_shell = False
        self._mid_run = False

    def add(self, message: Message, parts: list[Part]) -> None:
        self.thread.at = seconds(message.time.created)
        if message.role == "user":
            self._user(parts)
        elif self._user_shell:
            self._user_shell = False
            for part in parts:
                if part.state and isinstance(part.state.input, dict):
                    self.thread.shell(text_of(part.state.input.get("command")))
        else:
            self._assistant(message, parts)

    def _user(self, parts: list[Part]) -> None:
        self._user_shell = any(part.synthetic and part.text == _USER_SHELL for part in parts)
        typed = [part.text for part in parts if part.text and not (part.synthetic or part.ignored)]
        if typed:
            self.thread.input("\n".join(typed), Via.MID_RUN if self._mid_run else Via.PROMPT)
        for part in parts:
            if part.type == "compaction":
                self.thread.compaction()
            elif part.synthetic and part.metadata and part.metadata.rematch:
                self.thread.injection(part.text)

    def _assistant(self, message: Message, parts: list[Part]) -> None:
        model, tokens = message.model_id or "", message.tokens.total
        self._mid_run = False
        if not (parts or tokens):
            self.thread.asked(model)
        elif bytes(message.summary) != b"true":
            self.thread.reply(model, tokens, "\n".join([part.text for part in parts if part.text]))
        aborted = message.error is not None and message.error.name == "MessageAbortedError"
        for part in parts:
            if part.state:
                self._tool(part.tool, part.state, aborted=aborted)
        if message.error:
            self._mid_run = False
        if aborted:
            self.thread.interrupt()

    def _tool(self, tool: str, state: State, *, aborted: bool) -> None:
        thread = self.thread
        thread.call("", tool, state.input)
        call = thread.take("")
        metadata = state.metadata or Metadata()
        ending, message = _ending(call, state, metadata, aborted=aborted)
        call.take_diff(text_of(metadata.diff))
        thread.end(call, ending, message)
        self._mid_run = ending is not Ending.REFUSED
        if ending is Ending.REFUSED and (reason := message.partition("feedback:")[2].strip()):
            thread.input(reason, Via.REFUSAL)
        if metadata.rematch:
            thread.injection(text_of(metadata.rematch))
        if metadata.loaded:
            thread.rules(text_of(value_of(state.output)).rpartition("<system-reminder>")[2])


def _ending(call: OpenCall, state: State, metadata: Metadata, *, aborted: bool) -> tuple[Ending, str]:
    if state.status == "error":
        text = text_of(state.error)
        return thrown(call, text.removeprefix("Error: ")), text
    if state.status != "completed":
        return Ending.ABORTED, ""
    # A call to a tool that does not exist, or with arguments that do not parse, goes to the tool `invalid`.
    if call.tool != "invalid" and (call.tool != "bash" or metadata.exit == 0):
        return Ending.OK, text_of(value_of(state.output)) if call.command else ""
    text = text_of(value_of(state.output)).removesuffix(text_of(metadata.rematch)).strip()
    text = text.removeprefix("(no output)")
    if isinstance(metadata.exit, int):
        return failure(call.command, text, metadata.exit), text or f"Exit code {metadata.exit}"
    if aborted or "User aborted the command" in text:
        return Ending.ABORTED, text
    failed = call.tool == "invalid" or "terminated command after exceeding timeout" in text
    return Ending.ERROR if failed else Ending.OK, text


def thrown(call: OpenCall, text: str) -> Ending:
    if text.startswith(_REFUSALS):
        return Ending.REFUSED
    if text.startswith(_ABORTS):
        return Ending.ABORTED
    if text.startswith(_RULE) or (call.command and is_bare_reason(text)):
        return Ending.BLOCKED
    return failure(call.command, text, None)
