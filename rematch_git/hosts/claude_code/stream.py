"""What a headless Claude Code prints with `--output-format stream-json`.

claude-code-action's `execution_file` is the same messages in one JSON list. They are turned into the rows
of a transcript here. They lack the prompt, and the folder of each call.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import Raw, Struct, field, json, structs

from rematch_git.base.errors import RematchError
from rematch_git.hosts.claude_code.conversation import Reader
from rematch_git.hosts.claude_code.rows import Attachment, Message, Row
from rematch_git.hosts.records import MEGABYTE, Notes, Records, check_size, decode, value_of
from rematch_git.sessions.session import Call, Ending, Event, Input, Session
from rematch_git.sessions.shell import commands_in, moved

_MAX_DOCUMENT_BYTES = 512 * MEGABYTE  # it is read into memory whole
# A list of objects begins, or an object that `jq` has spread over lines. Standard error may come first.
_DOCUMENT_START = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t]*(\[\s*\{\s*"|\{\s*\n\s*")', re.MULTILINE)
_DOCUMENT_END = re.compile(rb"^\}|^\]|\}\][ \t\r]*$", re.MULTILINE)
_OWN_KEYS = re.compile(rb'"type":\s*"system",\s*"subtype"|"claude_code_version":|"hook_event":')


class _Result(Struct, gc=False):
    non_execution_kind: str | None = None


class _Line(Struct, gc=False):
    type: str
    subtype: str | None = None
    uuid: str | None = None
    session_id: str | None = None
    timestamp: Any = None
    written_at: Any = None
    cwd: str | None = None
    claude_code_version: str | None = None
    message: Message | str | None = None
    parent_tool_use_id: str | None = None  # the call that started this subagent
    is_replay: bool | None = field(default=None, name="isReplay")
    hook_event: str | None = None
    stdout: str | None = None
    tool_use_result: Raw = Raw()
    tool_result_meta: list[_Result] | None = None


_LINE, _LIST = json.Decoder(_Line), json.Decoder(list[Raw])


def is_message(record: dict[str, Any]) -> bool:
    """A transcript's rows name their session in camel case."""
    return record.get("type") in ("system", "result") and "session_id" in record and "sessionId" not in record


def is_document(start: bytes) -> bool:
    """Whether a file that starts so has the messages in one list, or each on several lines."""
    found = _DOCUMENT_START.search(start)
    if not found or re.search(rb'^(?:\xef\xbb\xbf)?\{"', start[: found.start()], re.MULTILINE):
        return False
    return bool(_OWN_KEYS.search(start, found.start()))


class Stream:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._notes, self._lines = _document(path) if is_document(file.read(4096)) else _lines(path)
        self.has_ended = False  # known once it has been read

    def read(self) -> Session:
        session = Reader(self._path).read_rows(self._rows(), self._notes)
        if not session.version:
            raise RematchError(
                f"{self._path} lacks the message with which Claude Code 2 starts a run; "
                "give all that `claude --print --output-format stream-json --verbose` printed"
            )
        return replace(
            session,
            events=tuple(_with_folders(session)),
            lacks_prompt=not any(type(event) is Input for event in session.events),
        )

    def _rows(self) -> Iterator[Row]:
        at = None
        for line in self._lines:
            at = line.timestamp or line.written_at or at
            row = Row(line.type, line.subtype, line.uuid, at, line.session_id)
            if line.type == "result":
                self.has_ended = True
            elif line.type in ("user", "assistant") and isinstance(line.message, Message):
                row.message, row.tool_use_result = line.message, line.tool_use_result
                row.agent_id, row.is_sidechain = line.parent_tool_use_id, bool(line.parent_tool_use_id)
                row.denial = next((each.non_execution_kind for each in line.tool_result_meta or ()), None)
                row.is_meta = not line.is_replay  # a prompt is printed only with --replay-user-messages
                self.has_ended &= row.is_sidechain or line.type == "user"
                yield row
            elif line.subtype == "hook_response" and (text := _given_by_hook(line)):
                row.type = "attachment"
                row.attachment = Attachment("hook_additional_context", Raw(json.encode(text)))
                yield row
            elif line.type == "system" and line.subtype in ("init", "compact_boundary"):
                row.cwd, row.version = line.cwd, line.claude_code_version
                yield row


def _lines(path: Path) -> tuple[Notes, Iterator[_Line]]:
    records = Records(path)
    return records, records.each(_LINE)


def _document(path: Path) -> tuple[Notes, Iterator[_Line]]:
    check_size(path, _MAX_DOCUMENT_BYTES)
    data = path.read_bytes()
    start = found.start(1) if (found := _DOCUMENT_START.search(data)) else 0
    data = data[start : max((end.end() for end in _DOCUMENT_END.finditer(data)), default=None)]
    if not data.startswith(b"["):
        data = b"[" + re.sub(rb"(?m)^\}(?=\s*\{)", b"},", data) + b"]"
    if (messages := decode(_LIST, data)) is None:
        raise RematchError(f"{path} is cut off, or is not valid JSON; give all that the run wrote")
    notes = Notes("message")

    def each() -> Iterator[_Line]:
        for message in messages:
            notes.number += 1
            if line := decode(_LINE, message):
                yield line
            else:
                notes.note_unfamiliar()

    return notes, each()


def _given_by_hook(line: _Line) -> str:
    """A subagent's start hook is left out, because the stream does not say which subagent it was for."""
    if line.hook_event in ("SessionStart", "PreToolUse"):
        match value_of(line.stdout or ""):
            case {"hookSpecificOutput": {"additionalContext": str(text)}}:
                return text
    return ""


def _with_folders(session: Session) -> Iterator[Event]:
    """Give each call the folder in which a `cd` has left the main agent's shell.

    Claude Code puts a shell that leaves the project back at its start. A subagent's `cd` does not last.
    """
    folder = ""
    for event in session.events:
        if type(event) is not Call or event.subagent:
            yield event
            continue
        yield structs.replace(event, folder=event.folder or folder)
        if event.ending is Ending.OK and "cd" in event.command and not event.running:
            commands = commands_in(f"{event.command}\ntrue", event.powershell)
            if commands and commands[-1].folder:
                full = posixpath.normpath(moved(moved(session.cwd, folder), commands[-1].folder))
                folder = full.removeprefix(f"{session.cwd}/") if full.startswith(f"{session.cwd}/") else ""
