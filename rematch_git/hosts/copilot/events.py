"""Turning the events that Copilot CLI has recorded of one session into a Session."""

import re
from pathlib import Path
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from rematch_git.hosts.calls import describe
from rematch_git.hosts.copilot.tools import shared_form
from rematch_git.hosts.endings import failure
from rematch_git.hosts.records import Records, decode, seconds, text_of, token_sum, whole_characters
from rematch_git.hosts.thread import OpenCall, Thread
from rematch_git.sessions.session import Ending, Session, Via

# Each release adds events to these families, most of them bookkeeping.
FAMILIES = frozenset(
    {
        *("abort", "assistant", "external_tool", "hook", "human_response", "mcp", "model", "permission"),
        *("session", "skill", "subagent", "system", "tool", "tool_search", "user"),
    }
)
_USERS_ABORTS = ("user_initiated", "user initiated", "user_abort", "remote_command")
# What stands for a command without arguments. The fleet is also deployed by approving a plan.
_OWN_WORDING = re.compile(
    r"Review: my code changes|Security Review: analyzing for vulnerabilities|Fleet deployed"
    r"|Rubber duck: the current approach|Diagnose: this session|Summarizing \d+ changelogs?…"
)
_REFUSALS = ("The user rejected this tool call", "Plan not approved")
_DECLINED = ("denied-interactively-by-user", "cancelled")
_EXIT = re.compile(r"<(?:shellId: (?P<shell>\S+) completed|exited) with exit code (?P<code>-?\d{1,10})>")
_STILL_RUNNING = re.compile(r"<command [^<>]{0,50}shellId: ([^\s>]+)")


class _Record(Struct, gc=False, rename="camel"):
    type: str = ""
    timestamp: str | float = ""
    agent_id: str | None = None
    data: Raw = Raw()


class _Context(Struct, gc=False):
    cwd: str = ""
    branch: str | None = None


class _Request(Struct, gc=False, rename="camel"):
    tool_call_id: str = ""
    name: str = ""
    arguments: Any = None


class _Outcome(Struct, gc=False):
    """A call's `result` or its `error`."""

    content: str = ""
    detailed_content: str | None = field(default=None, name="detailedContent")  # of an edit, its diff
    message: str = ""
    code: str | None = None
    kind: str = ""  # of a permission's result
    feedback: str | None = None


class _Usage(Struct, gc=False, rename="camel"):
    input_tokens: float | None = 0  # with those read from the cache
    output_tokens: float | None = 0


class _Metrics(Struct, gc=False):
    usage: _Usage = field(default_factory=_Usage)


class _Data(Struct, gc=False, rename="camel"):
    """The fields of all the events that are read."""

    session_id: str = ""
    copilot_version: Any = None
    context: _Context = field(default_factory=_Context)
    detached_from_spawning_parent_session_id: str | None = None
    parent_tool_call_id: str | None = None
    content: str | None = None
    transformed_content: str | None = None
    attachments: list[Raw] | None = None
    source: str | None = None
    delivery: str | None = None
    parent_agent_task_id: str | None = None  # a message that starts a run has one
    is_autopilot_continuation: bool | None = None
    model: str | None = None
    new_model: str | None = None
    selected_model: str | None = None
    chunk_index: int | None = None
    output_tokens: float | None = 0
    usage: _Usage = field(default_factory=_Usage)
    model_metrics: dict[str, _Metrics] = field(default_factory=dict)
    tool_requests: list[_Request] | None = None
    tool_call_id: str = ""
    tool_name: str = ""
    arguments: Any = None
    success: bool = True
    result: _Outcome | None = None
    error: _Outcome | str | None = None
    reason: str = ""
    hook_type: str = ""
    output: Any = None
    info_type: str = ""
    message: str = ""


_RECORD = Decoder(_Record)
_DATA = Decoder(_Data)


class Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._main = Thread()
        self._threads = {"": self._main}
        self._start = _Data()
        self._model = ""
        self._tokens: dict[Thread, int] = {}  # of the reply that comes next
        self._working = False  # the last reply called tools, and nothing has stopped the run since
        self._objection = ""
        self._cut_off: set[str] = set()
        self._slow: dict[str, tuple[Thread, OpenCall]] = {}  # by the id of the shell

    def read(self) -> Session:
        handlers = {
            "session.start": self._session_start,
            "session.model_change": self._model_change,
            "session.info": self._info,
            "session.usage_record": self._usage,
            "session.shutdown": self._shutdown,
            "session.compaction_complete": _compaction,
            "system.message": _system_message,
            "user.message": self._user_message,
            "assistant.message": self._assistant_message,
            "tool.user_requested": _users_command,
            "tool.execution_start": _call,
            "tool.execution_complete": self._result,
            "permission.completed": _permission,
            "hook.end": self._hook_end,
            "abort": self._abort,
        }
        records = Records(self._path)
        for record in records.each(_RECORD):
            if record.type not in handlers:
                if record.type.partition(".")[0] not in FAMILIES:
                    records.note_unknown(record.type)
            elif data := decode(_DATA, record.data):
                thread = self._thread_of(record.agent_id or data.parent_tool_call_id or "")
                thread.at = seconds(record.timestamp)
                handlers[record.type](thread, data)
            else:
                records.note_unfamiliar()
        return Session(
            host="copilot",
            id=self._start.session_id or whole_characters(self._path.absolute().parent.name),
            cwd=self._start.context.cwd,
            events=tuple(event for thread in self._threads.values() for event in thread.events()),
            branch=None if self._start.context.branch in ("", "HEAD") else self._start.context.branch,
            parent=self._start.detached_from_spawning_parent_session_id,
            skipped=records.skipped,
            version=text_of(self._start.copilot_version),
        )

    def _thread_of(self, agent: str) -> Thread:
        if agent not in self._threads:
            self._threads[agent] = Thread(subagent=True)
            self._threads[agent].number = len(self._threads) - 1
        return self._threads[agent]

    def _session_start(self, thread: Thread, data: _Data) -> None:
        self._start, self._model = data, data.selected_model or ""

    def _model_change(self, thread: Thread, data: _Data) -> None:
        if thread is self._main:
            self._model = data.new_model or self._model

    def _info(self, thread: Thread, data: _Data) -> None:
        # The origin gets a line too, which starts "Forked this session into".
        if data.info_type == "fork" and data.message.startswith("Forked from"):
            for each in self._threads.values():
                each.inherit()

    def _usage(self, thread: Thread, data: _Data) -> None:
        self._tokens[thread] = token_sum(data.usage.input_tokens, data.usage.output_tokens)

    def _shutdown(self, thread: Thread, data: _Data) -> None:
        """Older versions give the input's tokens only here, for the whole run."""
        self._working = False
        if not self._tokens:
            thread.reply_tokens += token_sum(
                *(used.usage.input_tokens for used in data.model_metrics.values())
            )

    def _user_message(self, thread: Thread, data: _Data) -> None:
        text = (data.content or "").strip()
        if data.source == "system":
            thread.injection(data.transformed_content or "")
        elif text and text == self._objection:  # Copilot records it as if the user had typed it
            thread.injection(text)
            self._objection = ""
        elif _is_typed(data, text):
            steers = self._working and not data.parent_agent_task_id
            mid_run = data.delivery == "steering" if data.delivery else steers
            thread.input(text, Via.MID_RUN if mid_run else Via.PROMPT)

    def _assistant_message(self, thread: Thread, data: _Data) -> None:
        if not data.chunk_index:
            thread.reply((data.model or self._model).rpartition("/")[2], self._tokens.get(thread, 0))
        if thread not in self._tokens:
            thread.reply_tokens = token_sum(data.output_tokens) or thread.reply_tokens
        thread.reply_text = data.content or thread.reply_text
        for request in data.tool_requests or ():
            thread.call(request.tool_call_id, *shared_form(request.name, request.arguments))
        if thread is self._main:
            self._working = any(request.name != "task_complete" for request in data.tool_requests or ())

    def _hook_end(self, thread: Thread, data: _Data) -> None:
        if not isinstance(data.output, dict):
            return
        if data.hook_type == "agentStop" and data.output.get("decision") == "block":
            self._objection = text_of(data.output.get("reason")).strip()
        elif data.hook_type in ("sessionStart", "userPromptSubmitted"):
            thread.injection(text_of(data.output.get("additionalContext")))

    def _abort(self, thread: Thread, data: _Data) -> None:
        if data.reason in _USERS_ABORTS:
            thread.interrupt()
        if thread is self._main:
            self._working = False
            self._cut_off.update(key for each in self._threads.values() for key in each.open_calls)

    def _result(self, thread: Thread, data: _Data) -> None:
        # A command of the user's has a result too.
        if not (call := thread.open_calls.pop(data.tool_call_id, None)):
            return
        error = data.error if isinstance(data.error, _Outcome) else _Outcome(message=data.error or "")
        text = error.message or (data.result.content if data.result else "")
        if text.startswith(_REFUSALS) and (not data.success or call.tool == "exit_plan_mode"):
            thread.end(call, Ending.REFUSED, text)
            if reason := text.partition("User feedback:")[2].strip():
                thread.input(reason, Via.REFUSAL)
            self._working = bool(reason)
        elif not data.success and (data.tool_call_id in self._cut_off or data.model == "resumed"):
            thread.end(call, Ending.ABORTED, text)
        elif error.code in ("denied", "rejected"):
            thread.end(call, Ending.BLOCKED, text)
        elif call.tool in ("bash", "read_bash", "read_powershell"):
            self._shell_result(thread, call, text, succeeded=data.success)
        else:
            if call.changed and data.result:
                call.take_diff(data.result.detailed_content or "")
            thread.end(call, Ending.OK if data.success else Ending.ERROR, text)

    def _shell_result(self, thread: Thread, call: OpenCall, text: str, *, succeeded: bool) -> None:
        """A command that fails is a success to Copilot. A slow one's exit code comes with a later poll."""
        thread.end(call, Ending.OK if succeeded else Ending.ERROR, text)
        if ended := [*_EXIT.finditer(text, max(0, len(text) - 1000))][-1:]:
            shell, code, output = ended[0]["shell"], int(ended[0]["code"]), text[: ended[0].start()]
            started = (thread, call) if call.command else self._slow.pop(shell, None)
            if started:
                started[1].running = False
                ending = failure(started[1].command, output, code) if code else Ending.OK
                started[0].end(started[1], ending if code or succeeded else Ending.ERROR, output)
        elif call.command and (running := _STILL_RUNNING.search(text)):
            self._slow[running[1]] = (thread, call)
            call.running = True
            thread.end(call, Ending.OK if succeeded else Ending.ERROR, text)


def _is_typed(data: _Data, text: str) -> bool:
    """A `command-` is what the user sends from the web or a phone, when steering remotely."""
    by_user = data.source in (None, "user") or (data.source or "").startswith("command-")
    automatic = data.is_autopilot_continuation or _OWN_WORDING.fullmatch(text)
    return by_user and not automatic and bool(text or data.attachments)


def _compaction(thread: Thread, data: _Data) -> None:
    if data.success:
        thread.compaction()


def _system_message(thread: Thread, data: _Data) -> None:
    thread.rules(data.content or "")


def _users_command(thread: Thread, data: _Data) -> None:
    if isinstance(data.arguments, dict):
        thread.shell(text_of(data.arguments.get("command")))


def _permission(thread: Thread, data: _Data) -> None:
    """Esc in the dialog leaves the call without a result. A refusal with a reason has one."""
    declined = data.result and data.result.kind in _DECLINED and not data.result.feedback
    if declined and (call := thread.open_calls.pop(data.tool_call_id, None)):
        thread.end(call, Ending.REFUSED)


def _call(thread: Thread, data: _Data) -> None:
    """The request has the command as the model wrote it. A hook may have replaced it since."""
    tool, arguments = shared_form(data.tool_name, data.arguments)
    if not (call := thread.open_calls.get(data.tool_call_id)):
        thread.call(data.tool_call_id, tool, arguments)
    elif call.command:
        call.command = describe(tool, arguments)[0] or call.command
