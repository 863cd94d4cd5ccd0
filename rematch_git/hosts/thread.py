"""Collecting the events of one agent's thread while its transcript is read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from rematch_git.base.errors import RematchError
from rematch_git.hosts.added_lines import (
    added_to,
    changed_lines,
    changes_by,
    changes_in_diff,
    creations_by,
    lines_of,
    said_of,
)
from rematch_git.hosts.calls import (
    CHANGING_TOOLS,
    READING_TOOLS,
    describe,
    folder_in,
    in_powershell,
    subagent_type,
    tool_name,
)
from rematch_git.hosts.endings import shortened
from rematch_git.hosts.human_words import human_words
from rematch_git.sessions.delivery import trials_in
from rematch_git.sessions.given_rules import RuleText
from rematch_git.sessions.session import (
    SUBAGENT_TOOLS,
    ApprovedPlan,
    Call,
    Compaction,
    Ending,
    Event,
    Injection,
    Input,
    Interrupt,
    Reply,
    Session,
    Shell,
    Via,
)

COMMAND_LENGTH = 2000  # of one that the user ran
REPLY_LENGTH = 500
OUTPUT_LENGTH = 8_000


@dataclass(slots=True)
class OpenCall:
    """A tool call whose result has not been read yet. `place` is kept for it among the events."""

    place: int
    at: float
    tool: str
    command: str
    read: tuple[str, ...]
    changed: tuple[str, ...]
    added: dict[str, str]  # by path, as `changes_by` gives it
    overwrites: bool  # its text replaces a whole file, of which only the host knows what was there
    folder: str = ""
    running: bool = False  # it goes on in the background, or its exit code is not shown
    branch: str = ""
    powershell: bool = False
    removed: dict[str, str] = field(default_factory=dict)  # like `added`
    creates: dict[str, bool] = field(default_factory=dict)  # as `creations_by` gives it
    starts: str = ""

    def take_diff(self, diff: str) -> None:
        """An edit may give part of a line, or repeat old ones. The host's diff has whole lines, and knows.

        OpenCode's lacks the indentation that all its lines share, so a line keeps that of the call.
        """
        lines = lines_of(diff)
        if self.tool == "edit" and len(self.changed) == 1 and any(line[:1] in "+-" for line in lines if line):
            written = lines_of(added_to(self.changed[0], self.added))
            whole = {line.lstrip(): line for line in written if line[:1].isspace()}
            whole |= {line: line for line in written}
            added, removed = changes_in_diff(lines)
            self.added = {self.changed[0]: "\n".join(whole.get(line, line) for line in added)}
            self.removed = {self.changed[0]: "\n".join(removed)}


class Thread:
    """A reader sets `at` for each record, then calls the method for what the record shows."""

    def __init__(self, *, subagent: bool = False) -> None:
        self.at = 0.0
        self.subagent = subagent
        self.number = int(subagent)
        self._written: dict[str, list[str]] = {}  # the lines of each file that this thread wrote whole
        self.open_calls: dict[str, OpenCall] = {}
        self._events: list[Event | None] = []
        self._inherited = 0
        self._answering: set[str] = set()
        self._unanswered: dict[str, tuple[int, float]] = {}
        # The latest reply, which some hosts spread over several records.
        self._reply_place = -1
        self._reply_at = 0.0
        self._reply_model = ""
        self.reply_tokens = 0
        self.reply_text = ""

    def input(self, text: str, via: Via = Via.PROMPT) -> int:
        """In a subagent's thread, the "user" is the parent agent, so nothing is added."""
        words = None if self.subagent else human_words(text)
        return self._add(None if words is None else Input(words, via, at=self.at))

    def plan(self, title: str) -> None:
        self._add(None if self.subagent else ApprovedPlan(title, at=self.at))

    def interrupt(self) -> int:
        """Stopping a subagent is recorded in its parent's thread too, when the user did it."""
        return self._add(None if self.subagent else Interrupt(at=self.at))

    def injection(self, text: str) -> None:
        if text:
            self._add(Injection(text, at=self.at, thread=self.number))

    def rules(self, text: str) -> None:
        """A rules file that the host gave to the model. Of that, only the entries exported to it matter."""
        self.injection(" ".join(f"[rematch exported={trial}]" for trial in trials_in(text, "exported")))

    def rule_text(self, text: str, *, is_whole: bool = False) -> None:
        """For a host whose transcript holds the rule files' text as the model got it."""
        self.rules(text)
        self._add(RuleText(text, is_whole, at=self.at, thread=self.number))

    def shell(self, command: str) -> None:
        self._add(Shell(command.strip()[:COMMAND_LENGTH], at=self.at, thread=self.number))

    def compaction(self) -> None:
        self._add(Compaction(at=self.at, thread=self.number))

    def reply(self, model: str, tokens: int = 0, text: str = "") -> None:
        """Start a reply. `reply_tokens` and `reply_text` may be set until the next one starts."""
        self._finish_reply()
        self._answering.add(model)
        self._reply_place = self._add(None)
        self._reply_at = self.at
        self._reply_model = model
        self.reply_tokens = tokens
        self.reply_text = text

    def asked(self, model: str) -> None:
        """Note a model call that may have brought nothing back, so that the model is still named."""
        if model and model not in self._unanswered:
            self._unanswered[model] = (self._add(None), self.at)

    def call(self, key: str, tool: str, arguments: object) -> OpenCall:
        if key in self.open_calls:
            self.end(self.open_calls[key], Ending.ABORTED)
        command, paths, _ = describe(tool, arguments)
        powershell = bool(command) and in_powershell(tool, arguments)
        tool = tool_name(tool)
        changed = paths if tool in CHANGING_TOOLS or command else ()
        added, removed = changes_by(arguments) if changed else ({}, {})
        call = self.open_calls[key] = OpenCall(
            self._add(None),
            self.at,
            tool,
            command,
            paths if tool in READING_TOOLS else (),
            changed,
            added,
            tool == "write",
            folder_in(arguments) if command else "",
            bool(command) and _in_background(arguments),
            powershell=powershell,
            removed={} if tool == "write" else removed,
            creates=creations_by(arguments) if changed else {},
            starts=subagent_type(arguments) if tool in SUBAGENT_TOOLS else "",
        )
        return call

    def take(self, key: str, tool: str = "unknown") -> OpenCall:
        """The call that a result belongs to. One is made up when the call's own line was lost."""
        if key not in self.open_calls:
            self.call(key, tool, None)
        return self.open_calls.pop(key)

    def end(self, call: OpenCall, ending: Ending, message: str = "") -> None:
        """`message` is the result's text. A reader gives it for every failure, and for every shell call."""
        ok, changed = ending is Ending.OK, _files(call.changed) if call.changed else ()
        self._events[call.place] = Call(
            call.tool,
            ending,
            call.command,
            _files(call.read) if call.read else (),
            changed,
            tuple([self._added(call, path, made=ok) for path in changed]),
            "" if ok else shortened(message),
            call.folder,
            call.branch,
            _both_ends(message) if call.command else "",
            call.running,
            call.powershell,
            tuple([None if call.overwrites else added_to(path, call.removed) for path in changed]),
            tuple([said_of(path, call.creates) for path in changed]),
            call.starts,
            at=call.at,
            thread=self.number,
        )

    def _added(self, call: OpenCall, path: str, *, made: bool) -> str:
        added, known = added_to(path, call.added), self._written.get(path)
        if not call.overwrites:
            if made and known is not None:
                known += lines_of(added)
            return added
        if made:
            self._written[path] = lines_of(added)
        return "\n".join(changed_lines(known, lines_of(added))[0]) if known else added

    def retract(self, place: int) -> None:
        self._events[place] = None

    def inherit(self) -> None:
        """Everything so far was copied from the session that this one was forked from."""
        self._inherited = len(self._events)

    def events(self, forked_at: float = 0.0) -> tuple[Event, ...]:
        """Finish the thread. What happened before `forked_at` is inherited too."""
        self._finish_reply()
        for call in self.open_calls.values():
            self.end(call, Ending.ABORTED)
        for model, (place, at) in self._unanswered.items():
            if self._answering and model not in self._answering:
                self._events[place] = Reply(model, at=at, thread=self.number)
        for place, event in enumerate(self._events) if self._inherited or forked_at else ():
            if event and (place < self._inherited or 0 < event.at < forked_at):
                self._events[place] = structs.replace(event, inherited=True)
        return tuple(filter(None, self._events))

    def _add(self, event: Event | None) -> int:
        self._events.append(event)
        return len(self._events) - 1

    def _finish_reply(self) -> None:
        if self._reply_place >= 0:
            self._events[self._reply_place] = Reply(
                self._reply_model,
                self.reply_tokens,
                self.reply_text[-REPLY_LENGTH:],
                at=self._reply_at,
                thread=self.number,
            )


def _files(paths: tuple[str, ...]) -> tuple[str, ...]:
    """Leave out web pages and the hosts' internal addresses, skills aside."""
    return tuple([path for path in paths if "://" not in path or path.startswith("skill://")])


def with_subagents(session: Session, files: Iterable[Path], read: Callable[[Path], Session]) -> Session:
    """Add the subagents' own files. One that cannot be read is noted, and the session still counts."""
    children, unreadable = [], []
    for file in files:
        try:
            children.append((file.name, read(file)))
        except (OSError, RematchError) as error:
            unreadable.append(f"subagent file left out: {error}")
    return joined(replace(session, skipped=(*session.skipped, *unreadable)), children)


def joined(session: Session, children: Iterable[tuple[str, Session]]) -> Session:
    """The session with its subagents' events, each thread under a number of its own."""
    events = list(session.events)
    skipped = list(session.skipped)
    for name, child in children:
        taken = max((event.thread for event in events[-1:]), default=0)
        events += (structs.replace(event, thread=taken + max(event.thread, 1)) for event in child.events)
        skipped += (f"{name}, {note}" for note in child.skipped)
    return replace(session, events=tuple(events), skipped=tuple(skipped))


def _both_ends(output: str) -> str:
    """Cuts between lines, so that no secret is left in half, where masking would miss it."""
    if len(output) <= OUTPUT_LENGTH:
        return output
    start, end = output[: OUTPUT_LENGTH // 2], output[-OUTPUT_LENGTH // 2 :]
    return "\n".join([start.rpartition("\n")[0], "…", end.partition("\n")[2]])


def _in_background(arguments: object) -> bool:
    return isinstance(arguments, dict) and (
        arguments.get("mode") == "async"
        or any(arguments.get(key) is True for key in ("run_in_background", "background", "async"))
    )
