"""The session file that pi writes (versions 1 to 3), and that omp extends.

Entries form a tree, but they are written in the order they happened. Reading them in that order gives the
whole session, abandoned branches included, so the tree itself is never built.
"""

import re
from pathlib import Path
from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder

from rematch_git.hosts.pi.nested_calls import NestedCalls, add_nested
from rematch_git.hosts.pi.results import failed, resolve_paths, take_diff
from rematch_git.hosts.records import Records, seconds, text_in, text_of, token_sum, whole_characters
from rematch_git.hosts.thread import Thread
from rematch_git.sessions.session import Ending, Session, Via

BOOKKEEPING = frozenset(
    {
        "branch_summary",
        "context_edit",
        "credential_pin",
        "custom",
        "label",
        "mcp_tool_selection",
        "mode_change",
        "model_change",
        "model_usage",
        "reset_boundary",
        "service_tier_change",
        "session_info",
        "thinking_level_change",
        "title",
        "title_change",
        "usage",
    }
)
_UNUSED_ROLES = frozenset(
    {
        "branchSummary",
        "compactionSummary",
        "custom",
        "developer",
        "fileMention",
        "hookMessage",
        "pythonExecution",
    }
)
_USER_INTERRUPT = 0x04000000  # a bit of omp's `errorId`
_NOT_THE_USER = ("TTSR", "__omp.silent_abort")
# How the extension pi-subagents opens the task of a subagent that starts from a fork.
_DELEGATED = "You are a delegated subagent running from a fork of the parent session"
_EXPANDED_SKILL = re.compile(r'<skill name="([^"]+)"[^>]*>.*?\n</skill>\s*', re.DOTALL)


class Block(Struct, gc=False):
    type: str = ""
    text: Raw = Raw()  # most of a file is the text of results, which is needed only for some calls
    id: str = ""
    name: str = ""
    arguments: Any = None


class Usage(Struct, rename="camel", gc=False):
    input: float | None = 0
    output: float | None = 0
    cache_read: float | None = 0
    cache_write: float | None = 0


class Message(Struct, rename="camel", gc=False):
    role: str
    content: str | list[Block] | None = None
    timestamp: Any = None
    attribution: str | None = None
    synthetic: bool | None = None
    steering: bool | None = None
    model: str | None = None
    usage: Usage | None = None
    stop_reason: str | None = None
    error_message: str | None = None
    error_id: int | None = None
    tool_call_id: str = ""
    tool_name: str = "unknown"
    is_error: bool | None = None
    details: Raw = Raw()
    command: str = ""
    custom_type: str = ""
    nested_calls: NestedCalls | None = None
    sections: Raw = Raw()  # of the system prompt

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join([text_in(block.text) for block in self.content if block.text])
        return self.content or ""


class Entry(Struct, rename="camel", gc=False):
    type: str
    id: Any = None
    timestamp: Any = None
    message: Message | None = None
    cwd: str = ""
    parent_session: str | None = None
    branched_from: str | None = None
    custom_type: str = ""
    content: Any = None
    details: Any = None
    attribution: str | None = None


_ENTRY = Decoder(Entry)


class Reader:
    def __init__(self, path: Path, host: str, *, subagent: bool = False) -> None:
        self._path = path
        self._host = host
        self._thread = Thread(subagent=subagent)
        self._header: Entry | None = None
        self._spawned = path.name.startswith("__advisor")
        self._prompted = False  # since the fork
        self._delegated = False
        self._mid_run = False
        self._doubtful_interrupt: int | None = None
        self.forked_at = 0.0

    def read(self, forked_at: float = 0.0) -> Session:
        records = Records(self._path)
        for entry in records.each(_ENTRY, BOOKKEEPING):
            if entry.type == "message" and entry.message:
                if entry.message.role != "toolResult":  # a call has the time at which it was made
                    self._thread.at = seconds(entry.timestamp or entry.message.timestamp)
                self._message(entry.message, records)
            elif entry.type not in BOOKKEEPING:
                self._other(entry, records)
        header = self._header or Entry("session")
        origin = header.parent_session or header.branched_from
        # A fork copies entries with their times, so they are older than its own header.
        self.forked_at = seconds(header.timestamp) if origin and not self._spawned else forked_at
        is_subagent = self._spawned or self._delegated
        return Session(
            host=self._host,
            id=text_of(header.id) or id_in(self._path.name),
            cwd=header.cwd,
            events=self._thread.events(self.forked_at),
            parent=id_in(origin or self._path.absolute().parent.name) if is_subagent else None,
            skipped=records.skipped,
        )

    def _other(self, entry: Entry, records: Records) -> None:
        self._thread.at = seconds(entry.timestamp)
        if entry.type == "session":
            self._header = self._header or entry
        elif entry.type == "session_init":
            self._spawned = True
        elif entry.type == "compaction":
            self._thread.compaction()
        elif entry.type == "custom_message":
            self._custom_message(entry)
        elif entry.type == "ttsr_injection":
            # Older omp versions word a rule's abort like the user's; only what follows tells them apart.
            if self._doubtful_interrupt is not None:
                self._thread.retract(self._doubtful_interrupt)
        elif entry.type == "message":
            records.note_unfamiliar()
        else:
            records.note_unknown(entry.type)

    def _custom_message(self, entry: Entry) -> None:
        """Read a custom message.

        Advisor notes, rule reminders and job results are custom messages too, and are skipped.
        """
        if entry.custom_type.startswith("rematch"):
            self._thread.injection(text_of(entry.content))
        elif entry.custom_type == "skill-prompt" and entry.attribution != "agent" and not self._spawned:
            details = entry.details if isinstance(entry.details, dict) else {}
            command = f"/skill:{text_of(details.get('name'))} {text_of(details.get('args'))}"
            self._thread.input(text_of(details.get("prompt")) or command.strip())

    def _message(self, message: Message, records: Records) -> None:
        role = message.role
        if role == "toolResult":
            self._result(message)
        elif role == "assistant":
            self._assistant(message)
        elif role == "user":
            self._user(message)
        elif role == "bashExecution":
            self._thread.shell(message.command)
        elif role in ("custom", "hookMessage") and message.custom_type.startswith("rematch"):
            self._thread.injection(message.text)
        elif role == "system":
            self._thread.rules(bytes(message.sections).decode(errors="replace"))
        elif role not in _UNUSED_ROLES:
            records.note_unknown(role)

    def _result(self, message: Message) -> None:
        thread = self._thread
        self._mid_run = True
        call = thread.take(message.tool_call_id, message.tool_name)
        nested = message.nested_calls.calls if message.nested_calls else []
        add_nested(thread, nested, message.details)
        # A script's calls stand for it, unless it failed on its own account.
        if call.tool == "codemode" and nested and not (message.is_error and nested[-1].status == "ok"):
            return
        if message.is_error:
            thread.end(call, *failed(self._host, call, message.text, message.details))
        else:
            if self._host == "omp" and (call.read or call.tool == "edit"):
                resolve_paths(call, message.details)
            if call.changed:
                take_diff(call, message.details)
            thread.end(call, Ending.OK, message.text if call.command else "")

    def _is_delegated(self, text: str) -> bool:
        """Whether a fork's first own message is a task that an agent gave it."""
        header = self._header
        if self._prompted or not (header and header.parent_session):
            return False
        self._prompted = self._thread.at >= seconds(header.timestamp)
        return self._prompted and _DELEGATED in text

    def _user(self, message: Message) -> None:
        self._delegated = self._delegated or self._is_delegated(message.text)
        if message.attribution == "agent" or message.synthetic or self._spawned or self._delegated:
            return
        self._doubtful_interrupt = None
        text = message.text
        if skill := _EXPANDED_SKILL.match(text):
            text = f"/skill:{skill[1]} {text[skill.end() :]}".strip()
        self._thread.input(text, Via.MID_RUN if message.steering or self._mid_run else Via.PROMPT)

    def _assistant(self, message: Message) -> None:
        thread = self._thread
        self._mid_run = False
        self._doubtful_interrupt = None
        if message.content or message.stop_reason not in ("aborted", "error"):
            used = message.usage or Usage()
            tokens = token_sum(used.input, used.output, used.cache_read, used.cache_write)
            thread.reply(message.model or "", tokens, message.text)
        else:
            thread.asked(message.model or "")
        for block in message.content if isinstance(message.content, list) else ():
            if block.type == "toolCall":
                thread.call(block.id, block.name, block.arguments)
        if message.stop_reason == "aborted" and not (self._spawned or self._delegated):
            self._aborted(message.error_id, message.error_message or "")

    def _aborted(self, flags: int | None, reason: str) -> None:
        if (flags or 0) & _USER_INTERRUPT or reason.startswith("Interrupted by user"):
            self._thread.interrupt()
        elif not flags and not reason.startswith(_NOT_THE_USER):
            self._doubtful_interrupt = self._thread.interrupt()


def id_in(name: str) -> str:
    """The session id in a file's name, `<time>_<id>.jsonl`."""
    return whole_characters(name.removesuffix(".jsonl").rpartition("_")[2]) or "unknown"
