"""OpenCode 2's messages, which hold their own parts. They are the same in an export and in its database."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from rematch_git.hosts.endings import failure, is_bare_reason
from rematch_git.hosts.opencode.messages import Header, Json, Time, Tokens, thrown
from rematch_git.hosts.records import Notes, decode, seconds, text_of, value_of
from rematch_git.hosts.thread import OpenCall, Thread
from rematch_git.sessions.session import Ending, Session, Via

_BOOKKEEPING = frozenset({"agent-switched", "location-switched", "model-switched", "skill"})
_REFUSALS = ("The user declined", "The user dismissed")
_RULE = "Permission denied: "
_NOISE = re.compile(r"^(?:\(no output\)|Exited with code -?\d+)$", re.MULTILINE)


class Problem(Struct, gc=False):
    type: str = ""
    message: str = ""


class Metadata(Struct, gc=False):
    rematch: Any = None
    schedule: Any = None  # on a prompt that a timer sent
    source: Any = None  # "goal" on OpenCode's own wording of one
    exit: Any = None
    timeout: Any = None
    error: Any = None  # a script that threw
    files: Any = None  # of an edit, each with its `patch`


class State(Struct, gc=False):
    status: str = ""
    input: Any = None
    content: Raw = Raw()
    error: Problem = field(default_factory=Problem)
    metadata: Metadata = field(default_factory=Metadata)


class Part(Struct, gc=False):
    type: str
    text: str = ""
    name: str = "unknown"
    state: State | None = None


class Model(Struct, gc=False):
    id: str = ""


class Message(Struct, gc=False):
    type: str = ""  # the database keeps it in a column
    time: Time = field(default_factory=Time)
    text: str = ""
    command: str = ""
    status: str = ""
    outcome: str = ""
    model: Model = field(default_factory=Model)
    content: list[Part] = field(default_factory=list)
    tokens: Tokens = field(default_factory=Tokens)
    metadata: Metadata = field(default_factory=Metadata)


_MESSAGE = Decoder(Message)


def session_of(header: Header, messages: Iterable[tuple[str, Json]]) -> Session:
    """Build a session from messages.

    Each comes with its type, or with "" if the type is inside the message.
    """
    reader = _Reader(Thread(subagent=header.parent is not None))
    notes = Notes("message")
    for notes.number, (kind, data) in enumerate(messages, 1):
        if message := decode(_MESSAGE, data):
            reader.add(kind or message.type, message, notes)
        else:
            notes.note_unfamiliar()
    return header.session(reader.thread, notes)


class _Reader:
    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self._mid_run = False

    def add(self, kind: str, message: Message, notes: Notes) -> None:
        thread = self.thread
        thread.at = seconds(message.time.created)
        if kind == "assistant":
            self._assistant(message)
        elif kind == "user":
            if message.text and not message.metadata.schedule and message.metadata.source != "goal":
                thread.input(message.text, Via.MID_RUN if self._mid_run else Via.PROMPT)
        elif kind in ("synthetic", "system"):
            # A message that was migrated from version 1 has lost its metadata.
            if message.metadata.rematch or "[rematch entry=" in message.text:
                thread.injection(message.text)
            else:
                thread.rules(message.text)
        elif kind == "idle":
            self._mid_run = False
            if message.outcome == "interrupted":
                thread.interrupt()
        elif kind == "shell":
            thread.shell(message.command)
        elif kind == "compaction":
            if message.status == "completed":
                thread.compaction()
        elif kind not in _BOOKKEEPING:
            notes.note_unknown(kind)

    def _assistant(self, message: Message) -> None:
        self._mid_run = False
        if message.content or message.tokens.total:
            said = [part.text for part in message.content if part.type == "text"]
            self.thread.reply(message.model.id, message.tokens.total, "\n".join(said))
        else:
            self.thread.asked(message.model.id)
        for part in message.content:
            if part.state:
                self._tool(part.name, part.state)

    def _tool(self, tool: str, state: State) -> None:
        thread = self.thread
        thread.call("", tool, state.input)
        call = thread.take("")
        ending, message = _ending(call, state)
        match state.metadata.files:
            case [{"patch": str(patch)}]:
                call.take_diff(patch)
        thread.end(call, ending, message)
        self._mid_run = ending not in (Ending.REFUSED, Ending.ABORTED)
        if ending is Ending.REFUSED and state.error.type == "permission.rejected":
            thread.input(message, Via.REFUSAL)
        thread.injection(text_of(state.metadata.rematch))


def _ending(call: OpenCall, state: State) -> tuple[Ending, str]:
    if state.status == "error":
        return _thrown(call, state.error), state.error.message
    if state.status != "completed":
        return Ending.ABORTED, ""
    about = state.metadata
    exit_code = about.exit if call.command and isinstance(about.exit, int) else None
    if not (exit_code or about.timeout is True or about.error is True):
        return Ending.OK, text_of(value_of(state.content)) if call.command else ""
    text = _NOISE.sub("", text_of(value_of(state.content)).removesuffix(text_of(about.rematch))).strip()
    return failure(call.command, text, exit_code), text or f"Exit code {exit_code}"


def _thrown(call: OpenCall, problem: Problem) -> Ending:
    if problem.type == "aborted" or problem.message == "Command cancelled":
        return Ending.REFUSED if problem.message.startswith(_REFUSALS) else Ending.ABORTED
    if problem.type == "permission.rejected":
        # Unless a rule denied the call, the message is the reason that the user typed.
        return Ending.BLOCKED if problem.message.startswith(_RULE) else Ending.REFUSED
    if problem.type == "unknown" and is_bare_reason(problem.message):
        return Ending.BLOCKED
    return thrown(call, problem.message)
