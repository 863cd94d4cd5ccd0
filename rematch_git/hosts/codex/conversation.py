"""Turning the rollout files of one Codex thread into events."""

import re
from collections.abc import Iterator
from pathlib import Path

from rematch_git.hosts.codex.header import Header
from rematch_git.hosts.codex.lines import (
    BARE_ITEM,
    BOOKKEEPING,
    LINE,
    UNUSED_RESPONSE_ITEMS,
    Line,
    Payload,
    TokenCount,
    Usage,
)
from rematch_git.hosts.codex.tools import Tools
from rematch_git.hosts.records import Records, seconds, text_of, token_sum, value_of
from rematch_git.hosts.thread import Thread
from rematch_git.sessions.delivery import MARKER_START
from rematch_git.sessions.session import Event, Via

_CALLS = frozenset({"function_call", "custom_tool_call", "local_shell_call"})
_OUTPUTS = frozenset({"function_call_output", "custom_tool_call_output", "local_shell_call_output"})
_RULES = ("# AGENTS.md instructions", "<user_instructions>")
_FROM_HOST = re.compile(r"<(?:[a-z]+_[a-z_]+|skill)[ >]|# AGENTS\.md instructions|Warning: ")
_IMAGE_TAG = re.compile(r"</?image\b[^>]*>")
_USER_SHELL = re.compile(r"<user_shell_command>\s*<command>(.*?)</command>", re.DOTALL)
_HOOK_TEXT = "hooks.additional_context"
_IDE_REQUEST = "## My request for Codex:"
_COPYING_GAP = 1.0  # seconds


class Reader:
    """Give it the thread's files, oldest first, and then ask for `events`."""

    def __init__(self, *, subagent: bool = False) -> None:
        self._thread = Thread(subagent=subagent)
        self.tools = Tools(self._thread)
        self._model = ""
        self._replying = False  # the last thing that happened was the model's output
        self._mid_run = False
        self._spare_tokens = 0  # counted before the reply that they belong to was written
        self._total: Usage | None = None
        self._has_usage_records = False
        self._guessed_inputs: list[int] = []
        self._inputs_are_marked = False
        self._awaited_twin = ""

    def read(self, path: Path, header: Header, end: int | None = None) -> tuple[str, ...]:
        """Read one file, up to the ordinal `end`. Returns the notes on lines that were skipped."""
        records = Records(path)
        lines = _bare_lines(records) if header.bare else records.each(LINE, BOOKKEEPING)
        if header.copies_history:
            lines = self._marking_copies(lines, header.id)
        for line in lines:
            if line.ordinal is not None:
                if line.ordinal < header.own_start:
                    continue
                if end is not None and line.ordinal >= end:
                    break
            self._line(line, records)
        return records.skipped

    def inherit(self) -> None:
        self._thread.inherit()
        self.tools.subagents.clear()

    def events(self) -> tuple[Event, ...]:
        if self._inputs_are_marked:
            for place in self._guessed_inputs:
                self._thread.retract(place)
        self._thread.reply_tokens += self._spare_tokens
        return self._thread.events()

    def _marking_copies(self, lines: Iterator[Line], thread_id: str) -> Iterator[Line]:
        """Copied lines get new times, but turn ids sort by age. Before those existed, a pause tells."""
        opened = previous = 0.0
        dated = False
        for line in lines:
            at = seconds(line.timestamp)
            opened = opened or at
            turn = text_of(line.payload.turn_id) if line.payload else ""
            if turn[14:15] == "7":  # a UUID of version 7
                dated = True
                own = turn > thread_id
            else:
                own = not dated and at > max(opened, previous) + _COPYING_GAP
            previous = at
            yield line
            if own:
                break
            self.inherit()
        yield from lines

    def _line(self, line: Line, records: Records) -> None:
        kind, payload = line.type, line.payload
        if kind in BOOKKEEPING:
            return
        if payload is None:
            records.note_unknown(kind)
        elif kind == "response_item":
            if payload.type in _OUTPUTS:
                self._replying = False
                self.tools.output(payload)
            elif payload.type not in UNUSED_RESPONSE_ITEMS:
                self._thread.at = seconds(line.timestamp)
                self._response_item(payload, records)
        elif kind == "event_msg":
            self._event(line, payload)
        elif kind == "turn_context":
            self._thread.at = seconds(line.timestamp)
            self._model = payload.model or self._model
            self._thread.asked(self._model)
        elif kind == "token_usage_record":
            self._has_usage_records = True
            self._spend(payload.usage)
        elif kind == "compacted":
            self._thread.at = seconds(line.timestamp)
            self._thread.compaction()
        elif kind != "session_meta":
            records.note_unknown(kind)

    def _response_item(self, item: Payload, records: Records) -> None:
        if item.type in _CALLS:
            self._reply()
            self._mid_run = True
            self.tools.start(item)
        elif item.type != "message":
            records.note_unknown(item.type)
        elif item.role == "assistant":
            self._reply()
            self._mid_run = False
            self._thread.reply_text = text_of(value_of(item.content))
        else:
            self._replying = False
            self._message(item)

    def _event(self, line: Line, event: Payload) -> None:
        kind = event.type
        if kind == "token_count":
            self._count_tokens(event.info)
        elif kind == "item_completed" and event.item:
            self.tools.item(event.item)
        elif kind == "mcp_tool_call_end":
            self.tools.mcp_end(event)
        elif kind == "user_message":
            self._thread.at = seconds(line.timestamp)
            text = text_of(value_of(event.message))
            if not text.startswith(("<environment_context>", *_RULES)):
                self._marked_input(text, kind)
        elif kind in ("task_started", "task_complete", "turn_aborted"):
            self._replying = self._mid_run = False
            self._awaited_twin = ""
            if kind == "turn_aborted" and event.reason == "interrupted":
                self._thread.at = seconds(line.timestamp)
                self._thread.interrupt()

    def _message(self, message: Payload) -> None:
        """A message to the model. Only the newest rollouts say who wrote each of its blocks."""
        kinds = (message.labels.content_item_kinds if message.labels else None) or []
        if message.role != "user" and kinds and _HOOK_TEXT not in kinds:
            return
        content = value_of(message.content)
        texts = [text_of([block]) for block in content] if isinstance(content, list) else [text_of(content)]
        typed, unlabelled = [], []
        for place, text in enumerate(texts):
            kind = kinds[place] if place < len(kinds) else ""
            if kind.startswith("user."):
                typed.append(text)
            elif text.startswith(_RULES):
                self._thread.rule_text(text, is_whole=True)
            elif message.role != "user":
                if kind == _HOOK_TEXT or (not kind and MARKER_START in text):
                    self._thread.injection(text)
            elif shell := _USER_SHELL.match(text):
                self._thread.shell(shell[1])
            elif not kind and not _FROM_HOST.match(text):
                unlabelled.append(text)
        if typed:
            self._marked_input(_joined(typed), "response_item")
        elif unlabelled:
            self._guessed_inputs.append(self._input(_joined(unlabelled)))

    def _marked_input(self, text: str, view: str) -> None:
        """Some versions mark an input in both the model's view and the interface's, one after the other."""
        self._inputs_are_marked = True
        if self._awaited_twin in ("", view):
            self._awaited_twin = view
            self._input(text)
        else:
            self._awaited_twin = ""

    def _input(self, text: str) -> int:
        self._replying = False
        words = text.partition(_IDE_REQUEST)[2] if text.lstrip().startswith("# ") else ""
        return self._thread.input(words.strip() or text, Via.MID_RUN if self._mid_run else Via.PROMPT)

    def _reply(self) -> None:
        if not self._replying:
            self._replying = True
            self._awaited_twin = ""
            self._thread.reply(self._model, self._spare_tokens)
            self._spare_tokens = 0

    def _count_tokens(self, count: TokenCount | None) -> None:
        """These events repeat, and only a new total shows a new model call."""
        if count and not self._has_usage_records and count.total_token_usage != self._total:
            self._total = count.total_token_usage
            self._spend(count.last_token_usage)

    def _spend(self, usage: Usage | None) -> None:
        tokens = token_sum(usage.input_tokens, usage.output_tokens) if usage else 0
        if self._replying or self._mid_run:
            self._thread.reply_tokens += tokens
        else:
            self._spare_tokens += tokens


def _bare_lines(records: Records) -> Iterator[Line]:
    """Lines without a type are the header and snapshots of state."""
    return (Line("response_item", payload=item) for item in records.each(BARE_ITEM) if item.type)


def _joined(texts: list[str]) -> str:
    return "\n".join(text for text in texts if text and not _IMAGE_TAG.fullmatch(text))
