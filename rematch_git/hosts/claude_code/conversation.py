"""Turning one Claude Code file, of version 1.0 or later, into a Session."""

from collections.abc import Container, Iterable
from itertools import chain
from pathlib import Path

from rematch_git.hosts.added_lines import added_to, changes_in_diff, lines_of
from rematch_git.hosts.claude_code.listings import Listings
from rematch_git.hosts.claude_code.rows import (
    BOOKKEEPING,
    EDIT_RESULT,
    PROGRESS,
    ROW,
    Attachment,
    Block,
    Message,
    Row,
)
from rematch_git.hosts.claude_code.wording import (
    IN_BACKGROUND,
    INTERRUPT,
    PLAN,
    failed,
    refusal_reason,
    typed_words,
)
from rematch_git.hosts.records import (
    Notes,
    Records,
    decode,
    seconds,
    text_in,
    text_of,
    token_sum,
    value_of,
    whole_characters,
)
from rematch_git.hosts.thread import OpenCall, Thread
from rematch_git.sessions.session import Ending, Session, Via

# For these events, a hook's plain output is given to the model.
_PLAIN_OUTPUT_EVENTS = ("SessionStart", "UserPromptSubmit")


class Reader:
    def __init__(self, path: Path, elsewhere: Container[str] = ()) -> None:
        """`elsewhere` are the ids of the subagents that have files of their own."""
        self._path = path
        self._elsewhere = elsewhere
        self._main = Thread()
        self._listings = Listings()
        # Version 1 keeps subagents' rows in their parent's file, and 2.1 repeats them as progress.
        self._subagents: dict[str, Thread] = {}
        self._thread_of: dict[str | None, Thread] = {}  # by the uuid of a subagent's row
        self._seen: set[str] = set()
        self._reply_ids: dict[Thread, str | None] = {}
        self._first: Row | None = None  # of the main thread, and not copied from another session
        self._first_of_subagent: Row | None = None
        self._opened_at = 0.0
        self._forked = False
        self._copying = False
        self._moved_to = ""
        self._calls_command = False  # the model's last reply ran a slash command

    def read(self) -> Session:
        records = Records(self._path)
        return self.read_rows(records.each(ROW, BOOKKEEPING), records)

    def read_rows(self, rows: Iterable[Row], records: Notes) -> Session:
        for row in rows:
            if not self._opened_at:
                self._opened_at = seconds(row.timestamp)
            if row.type not in BOOKKEEPING and row.uuid not in self._seen:
                self._row(row, records)
            elif row.type == "progress":
                self._progress(row, records)
            elif row.relocated_cwd:
                self._moved_to = row.relocated_cwd
        first = self._first or self._first_of_subagent or Row("")
        name = whole_characters(self._path.stem)
        session_id = first.session_id or name
        forked_at = self._opened_at if self._forked else 0.0
        return Session(
            host="claude-code",
            id=(first.agent_id or name) if first.is_sidechain else session_id,
            cwd=self._moved_to or first.cwd or "",
            events=tuple(
                event
                for thread in (self._main, *self._subagents.values())
                for event in thread.events(forked_at if thread is self._main else 0.0)
            ),
            branch=None if first.git_branch in ("", "HEAD") else first.git_branch,
            parent=session_id if first.is_sidechain else None,
            skipped=records.skipped,
            version=text_of(first.version),
            extensions=self._listings.seen(),
        )

    def _progress(self, row: Row, records: Notes) -> None:
        progress = decode(PROGRESS, row.data) if b"agent_progress" in bytes(row.data) else None
        if not progress or progress.type != "agent_progress" or progress.agent_id in self._elsewhere:
            return
        if (inner := progress.message) and inner.message and inner.uuid not in self._seen:
            inner.is_sidechain, inner.agent_id = True, progress.agent_id
            inner.timestamp = inner.timestamp or row.timestamp
            self._row(inner, records)

    def _subagent(self, row: Row) -> Thread:
        """Version 1 names no agent, but each one's rows form a chain."""
        if not row.agent_id and row.parent_uuid in self._thread_of:
            thread = self._thread_of[row.parent_uuid]
        else:
            name = row.agent_id or (row.uuid if row.parent_uuid is None and row.type == "user" else "") or ""
            if name not in self._subagents:
                self._subagents[name] = Thread(subagent=True)
                self._subagents[name].number = len(self._subagents)
            thread = self._subagents[name]
        if row.uuid and not row.agent_id:
            self._thread_of[row.uuid] = thread
        return thread

    def _row(self, row: Row, records: Notes) -> None:
        if row.uuid:
            self._seen.add(row.uuid)
        if row.is_sidechain:
            thread = self._subagent(row)
            self._first_of_subagent = self._first_of_subagent or row
        else:
            thread = self._main
            self._follow_session(row)
        thread.at = seconds(row.timestamp)
        if row.type == "assistant" and row.message:
            self._assistant(thread, row, row.message)
        elif row.type == "user" and row.message:
            for block in row.message.blocks:
                self._listings.typed(block.text)
            if thread is self._main and self._calls_command and _is_command(row.message):
                self._calls_command = False
            else:
                _user(thread, row, row.message)
        elif row.type == "attachment" and row.attachment:
            _attachment(thread, row.attachment)
            if thread is self._main:
                self._listings.attachment(row.attachment)
        elif row.type == "system":
            if row.subtype == "compact_boundary":
                thread.compaction()
        elif row.type in ("assistant", "user", "attachment"):
            records.note_unfamiliar()
        else:
            records.note_unknown(row.type)
        if row.forked_from or (row.request_session_id and row.request_session_id != row.session_id):
            self._inherit(thread)

    def _follow_session(self, row: Row) -> None:
        """Older versions copy rows to a new file under their old session id, so the last id is its own."""
        first = self._first
        if first is None or not (first.cwd and first.session_id):
            self._first = row if row.cwd or row.session_id else first
        elif row.session_id and row.session_id != first.session_id:
            self._inherit_all()
            self._first = row
        elif self._copying and row.type == "user" and seconds(row.timestamp) >= self._opened_at:
            self._copying = False
            self._first = row

    def _inherit(self, thread: Thread) -> None:
        if thread is self._main:
            self._inherit_all()
            self._forked = True
            self._copying = True

    def _inherit_all(self) -> None:
        for thread in (self._main, *self._subagents.values()):
            thread.inherit()

    def _assistant(self, thread: Thread, row: Row, message: Message) -> None:
        if row.is_api_error_message or message.model == "<synthetic>":
            return
        # Each content block has a row of its own, which repeats the message's id and usage.
        if message.id is None or message.id != self._reply_ids.get(thread):
            self._reply_ids[thread] = message.id
            thread.reply(message.model or "")
            self._calls_command = False
        if used := message.usage:
            thread.reply_tokens = token_sum(
                used.input_tokens,
                used.output_tokens,
                used.cache_read_input_tokens,
                used.cache_creation_input_tokens,
            )
        for block in message.blocks:
            if block.type == "tool_use":
                call = thread.call(block.id, block.name, block.input)
                call.folder = call.folder or self._folder(row)
                call.branch = row.git_branch or ""
                self._listings.call(block.name, block.input)
                self._calls_command |= block.name in ("SlashCommand", "Skill")
            elif block.text:
                thread.reply_text = block.text

    def _folder(self, row: Row) -> str:
        """Where an earlier `cd` has left the agent's shell, or where a subagent works."""
        start = self._moved_to or (self._first and self._first.cwd)
        return "" if row.cwd in (None, start) else (row.cwd or "").removeprefix(f"{start}/")


def _is_command(message: Message) -> bool:
    return any(block.text.startswith("<command-message>") for block in message.blocks)


def _user(thread: Thread, row: Row, message: Message) -> None:
    texts = []
    has_image = has_result = False
    for block in message.blocks:
        if block.type == "tool_result":
            has_result = True
            _result(thread, row, block)
        elif block.type == "image":
            has_image = True
        elif block.text.startswith(INTERRUPT):
            thread.interrupt()
        elif block.text:
            texts.append(block.text)
    if (texts or has_image) and _from_a_person(row):
        _prompt(
            thread,
            texts,
            has_image=has_image and not has_result,
            via=Via.MID_RUN if has_result else Via.PROMPT,
        )


def _from_a_person(row: Row) -> bool:
    if row.is_meta or row.is_compact_summary or row.row_source in ("harness", "hook"):
        return False
    return row.origin is None or row.origin.kind == "human"


def _prompt(thread: Thread, texts: list[str], *, has_image: bool, via: Via) -> None:
    words = "\n".join(filter(None, map(typed_words, texts)))
    if words.startswith("<bash-input>"):
        thread.shell(words.removeprefix("<bash-input>").partition("</bash-input>")[0])
    elif words or (has_image and not texts):
        thread.input(words, via)
    elif plan := next((text.removeprefix(PLAN) for text in texts if text.startswith(PLAN)), None):
        thread.plan(plan.strip().partition("\n")[0].lstrip("# "))


def _result(thread: Thread, row: Row, block: Block) -> None:
    if block.is_error:
        call = thread.take(block.tool_use_id)
        text = text_of(value_of(block.content))
        ending, message = failed(row, call.command, text)
        thread.end(call, ending, message)
        if ending is Ending.REFUSED and (reason := refusal_reason(row, text)):
            thread.input(reason, Via.REFUSAL)
    elif block.tool_use_id in thread.open_calls:
        call = thread.open_calls.pop(block.tool_use_id)
        if len(call.changed) == 1 and row.tool_use_result:
            _take_patch(call, row)
        if call.tool == "write" and block.content:  # a subagent's rows have only this text
            said = text_in(block.content)
            if said.startswith("File created successfully") or " has been updated" in said:
                call.creates = {"": said.startswith("File created")}
        output = text_in(block.content) if call.command and block.content else ""
        call.running = call.running or call.tool == "monitor" or bool(IN_BACKGROUND.match(output))
        thread.end(call, Ending.OK, output)


def _take_patch(call: OpenCall, row: Row) -> None:
    """The result's patch knows what the file held, and whole lines. It has two spaces for a leading tab."""
    result = decode(EDIT_RESULT, row.tool_use_result)
    if result and result.structured_patch:
        path = call.changed[0]
        added, removed = changes_in_diff(chain(*[hunk.lines for hunk in result.structured_patch]))
        if "\t" in (text := added_to(path, call.added)):
            written = {
                "  " * (len(line) - len(body)) + body: line
                for line in lines_of(text)
                for body in [line.lstrip("\t")]
            }
            added = [written.get(line, line) for line in added]
        call.added, call.removed = {path: "\n".join(added)}, {path: "\n".join(removed)}
        call.overwrites = False


def _take_rewritten_command(thread: Thread, attachment: Attachment) -> None:
    """The model's own row keeps the command as it was before a hook replaced it."""
    call = thread.open_calls.get(attachment.tool_use_id or "")
    if call and call.command and b"updatedInput" in bytes(attachment.stdout):
        match value_of(text_in(attachment.stdout)):
            case {"hookSpecificOutput": {"updatedInput": {"command": str(command)}}} if command:
                call.command = command


def _attachment(thread: Thread, attachment: Attachment) -> None:
    if attachment.type == "hook_additional_context":
        content = value_of(attachment.content)
        for text in content if isinstance(content, list) else [content]:
            thread.injection(text_of(text))
            if text_of(text).startswith("Contents of "):  # how a nested AGENTS.md arrives
                thread.rule_text(text_of(text))
    elif attachment.type == "hook_success" and attachment.hook_event == "PreToolUse":
        _take_rewritten_command(thread, attachment)
    elif attachment.type == "hook_success" and attachment.hook_event in _PLAIN_OUTPUT_EVENTS:
        thread.injection(text_of(value_of(attachment.content)))
    elif attachment.type in ("instructions", "nested_memory"):
        listed = value_of(attachment.files) if attachment.files else [value_of(attachment.content)]
        files = listed if isinstance(listed, list) else []
        if texts := [
            text_of(file["content"]) for file in files if isinstance(file, dict) and "content" in file
        ]:
            thread.rule_text("\n".join(texts), is_whole=attachment.type == "instructions")
    elif attachment.type == "queued_command" and attachment.command_mode in (None, "prompt"):
        from_a_person = attachment.origin is None or attachment.origin.kind == "human"
        if from_a_person and not attachment.is_meta and (words := typed_words(text_of(attachment.prompt))):
            thread.input(words, Via.MID_RUN)
