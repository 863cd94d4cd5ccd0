"""Codex's tool calls, whose results are told in up to three places.

The model's view is a call and its output, which is text with no flag for failure. Newer rollouts add the
interface's view, an item written when a command or patch ends, which may be turns later. Current models
call one tool, `exec`, with a script; each command or patch that the script runs is a call here.
"""

import re
from typing import Any

from msgspec import Raw

from rematch_git.hosts.added_lines import changes_in_diff, lines_of
from rematch_git.hosts.calls import in_powershell, shell_command
from rematch_git.hosts.codex.commands import calls_in_script, files_shown, within
from rematch_git.hosts.codex.lines import Item, Payload
from rematch_git.hosts.endings import failure
from rematch_git.hosts.records import text_of, value_of
from rematch_git.hosts.thread import OpenCall, Thread
from rematch_git.sessions.session import Ending

_HEADER = re.compile(
    r"(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?"
    r"(?:(?:Exit code:|Process exited with code) (-?\d{1,9})|Process running with session ID (\d{1,12}))"
)
_ABORTED = re.compile(r"(?:Wall time: .*\n)?aborted\b|Script terminated")
_BLOCKED = re.compile(r"blocked by PreToolUse hook|rejected by (?:configuration|user approval settings)")
_REFUSED = re.compile(r"rejected by user|user (?:rejected|cancelled) MCP tool call")
_DENIED = re.compile(r"This action was rejected due to|automatic approval review denied|patch rejected: ")
_FAILED = re.compile(
    r"apply_patch verification failed|failed (?:in sandbox|to parse function arguments)|execution error"
    r"|error: |\w+ failed[: ]|unsupported (?:custom tool )?call|unable to (?:locate|process) image"
    r"|(?:Command|Tool call) blocked by|(?:exec command|patch) rejected|user (?:rejected|cancelled) MCP"
    r"|This action was rejected"
)
_SCRIPT_ERROR = "Script error:\n"


class Tools:
    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self.subagents: list[str] = []
        self._scripts: set[str] = set()  # keys of the scripts that have given no output yet
        # For each script, the calls after its first. They are used if no item reports on the script.
        self._later: dict[str, list[tuple[str, dict[str, str]]]] = {}
        self._unfinished: dict[str, OpenCall] = {}  # by key, or for a script by its command
        self._processes: dict[str, OpenCall] = {}
        self._polls: dict[str, str] = {}  # the process that each `write_stdin` call is waiting for
        self._stopped: set[int] = set()  # places of calls that the user cut off
        self._declined = False

    def start(self, payload: Payload) -> None:
        key, name = payload.call_id or "", payload.name or "local_shell"
        arguments = value_of(payload.arguments) if isinstance(payload.arguments, str) else None
        arguments = arguments or payload.input or payload.action
        if name == "exec" and isinstance(arguments, str):
            self._scripts.add(key)
            calls = calls_in_script(arguments)
            name, arguments = calls[0] if calls else (name, None)
            self._later[key] = calls[1:]
        self._start(key, name, arguments)

    def _start(self, key: str, name: str, arguments: object) -> None:
        call = self._thread.call(key, name, arguments)
        if not isinstance(arguments, dict):
            return
        if name == "write_stdin":
            self._polls[key] = str(arguments.get("session_id"))
        elif call.command:
            folder = arguments.get("workdir")
            call.read = files_shown(call.command, folder)
            if call.changed:
                call.changed = tuple([within(folder, path) for path in call.changed])

    def output(self, payload: Payload) -> None:
        key = payload.call_id or ""
        call = self._thread.open_calls.pop(key, None)
        if key in self._scripts:
            self._scripts.remove(key)
            text, later = text_of(value_of(payload.output)), self._later.pop(key, [])
            self._script_output(call, text)
            # After a failure, nothing shows how far the script came.
            for name, arguments in later if call and _ending(text) is Ending.OK else ():
                self._start(key, name, arguments)
                self._script_output(self._thread.take(key), text)
        elif call:
            self._direct_output(key, call, payload.output)

    def _direct_output(self, key: str, call: OpenCall, output: Raw) -> None:
        text, exit_code, process = _result(output)
        polled = self._polls.pop(key, None)
        if polled is not None and exit_code is not None:
            # The failure is the command's own, not that of the call that waited for it.
            self._thread.end(call, Ending.OK)
            if command := self._processes.pop(polled, None):
                self._exited(command, exit_code, text)
        elif exit_code is not None:
            self._exited(call, exit_code, text)
        elif process:
            if polled is None:
                self._unfinished[key] = self._processes[process] = call
            call.running = True
            self._thread.end(call, Ending.OK, text)
        else:
            self._answered(key, call, text)

    def _script_output(self, call: OpenCall | None, text: str) -> None:
        """`call` is None when an item has already told how the script's first call ended."""
        declined, self._declined = self._declined, False
        if call:
            self._answered(call.command, call, text)
        elif not declined and (ending := _ending(text)) not in (Ending.OK, Ending.ABORTED):
            self._thread.end(self._thread.take("", "exec"), ending, text.rpartition(_SCRIPT_ERROR)[2])

    def _answered(self, key: str, call: OpenCall, text: str) -> None:
        ending = _ending(text)
        call.running = bool(call.command) and ending is Ending.OK  # a script succeeds when its command fails
        self._thread.end(call, ending, _printed(text) or text.rpartition(_SCRIPT_ERROR)[2])
        if call.command and ending in (Ending.OK, Ending.ABORTED):
            self._unfinished[key] = call
        if ending is Ending.ABORTED:
            self._stopped.add(call.place)
        elif call.tool == "spawn_agent" and isinstance(spawned := value_of(text), dict):
            self.subagents.append(text_of(spawned.get("agent_id")))

    def _exited(self, call: OpenCall, exit_code: int, text: str) -> None:
        ending = failure(call.command, text, exit_code) if exit_code else Ending.OK
        call.running = False
        self._thread.end(call, ending, text or (f"Exit code {exit_code}" if exit_code else ""))

    def mcp_end(self, payload: Payload) -> None:
        result = value_of(payload.result)
        if not isinstance(result, dict):
            return
        answer = result["Ok"] if isinstance(result.get("Ok"), dict) else {}
        if "Err" in result or answer.get("isError"):
            text = text_of(result.get("Err") or answer.get("content"))
            self._thread.end(self._owner(payload.call_id or "", "mcp"), _failure(text), text)

    def item(self, item: Item) -> None:
        if item.type == "CommandExecution":
            self._command(item)
        elif item.type == "FileChange":
            call = self._owner(item.id, "apply_patch")
            if added := _changes(item.changes):
                call.changed, call.added, call.removed = tuple(added), added, _removals(item.changes)
            self._end_by_status(call, item.status, text_of(value_of(item.stderr)))
        elif item.type == "McpToolCall":
            problem = value_of(item.error or item.result) if item.status == "failed" else None
            text = (
                text_of(problem.get("message") or problem.get("content")) if isinstance(problem, dict) else ""
            )
            self._end_by_status(self._owner(item.id, text_of(item.tool) or "mcp"), item.status, text)
        elif item.agent_thread_id or item.receiver_thread_ids:
            self.subagents += filter(None, [item.agent_thread_id, *(item.receiver_thread_ids or ())])

    def _command(self, item: Item) -> None:
        command = shell_command(item.command)
        if item.source == "user_shell":
            return  # the model's view has it too
        self._processes.pop(str(item.process_id), None)
        earlier = self._unfinished.pop(item.id, None)
        if not earlier and not any(call.command == command for call in self._thread.open_calls.values()):
            earlier = self._unfinished.pop(command, None)
        # A command that is still running when the session closes is killed, and logged with code -1.
        if earlier and (earlier.place in self._stopped or item.exit_code == -1):
            return
        call = earlier or self._owner(item.id, "bash")
        call.command = command
        call.powershell = in_powershell("", {"command": item.command})
        parsed = item.parsed_cmd or ()
        call.read = tuple(
            [within(item.cwd, part.path) for part in parsed if part.type == "read" and part.path]
        )
        call.read = call.read or files_shown(command, item.cwd)
        call.folder = text_of(item.cwd).removeprefix("file://") or call.folder
        text = text_of(value_of(item.aggregated_output))
        if item.exit_code is None or item.status == "declined":
            self._end_by_status(call, item.status, text)
        else:
            self._exited(call, item.exit_code, text)

    def _owner(self, key: str, tool: str) -> OpenCall:
        """The call that an item reports on: a direct one, a script's first, or else a further one."""
        open_calls = self._thread.open_calls
        if key in open_calls:
            return open_calls.pop(key)
        script = next((script for script in open_calls if script in self._scripts), key)
        call = self._thread.take(script, tool)
        if call.tool != tool:
            call.tool, call.command, call.changed, call.added = tool, "", (), {}
        return call

    def _end_by_status(self, call: OpenCall, status: object, text: str) -> None:
        self._declined = status == "declined" and bool(self._scripts)
        if status == "declined":
            self._thread.end(call, Ending.REFUSED, text)
        else:
            self._thread.end(call, _failure(text) if status == "failed" else Ending.OK, text)


def _result(output: Raw) -> tuple[str, int | None, str | None]:
    """An output's text, and the exit code or the still running process that it names."""
    value = value_of(output)
    text = text_of(value.get("content") if isinstance(value, dict) else value)
    if header := _HEADER.match(text):
        return text.partition("\nOutput:\n")[2], int(header[1]) if header[1] else None, header[2]
    if text.startswith(('{"output"', '{"metadata"')) and isinstance(old := value_of(text), dict):
        exit_code = old["metadata"].get("exit_code") if isinstance(old.get("metadata"), dict) else None
        if isinstance(exit_code, int):
            return text_of(old.get("output")), exit_code, None
    return text, None, None


def _printed(text: str) -> str:
    """The output of a script's one command, if the script printed that command's whole result as JSON."""
    printed = text.partition("\nOutput:\n")[2].strip() if text.startswith("Script completed") else ""
    result = value_of(printed) if printed.startswith('{"') else None
    return text_of(result.get("output")) if isinstance(result, dict) else ""


def _ending(text: str) -> Ending:
    if _ABORTED.match(text):
        return Ending.ABORTED
    if _FAILED.match(text) or text.startswith("Script failed"):
        return _failure(text.rpartition(_SCRIPT_ERROR)[2])
    # A script may catch the error that a blocked call throws, and print it.
    caught = (
        text.startswith("Script ") and _BLOCKED.search(text) and failure("", text, None) is Ending.BLOCKED
    )
    return Ending.BLOCKED if caught else Ending.OK


def _failure(text: str) -> Ending:
    if _BLOCKED.search(text) or _DENIED.search(text):
        return Ending.BLOCKED
    return Ending.REFUSED if _REFUSED.search(text) else failure("", text, None)


def _removals(changes: dict[str, Any]) -> dict[str, str]:
    """The files of a patch, each with the lines that it removes."""
    return {
        text_of(change.get("move_path")) or path: "\n".join(
            changes_in_diff(lines_of(text_of(change.get("unified_diff"))))[1]
        )
        for path, change in changes.items()
        if isinstance(change, dict)
    }


def _changes(changes: Any) -> dict[str, str]:
    """The files of a patch, each with the lines that it adds."""
    added = {}
    for path, change in changes.items() if isinstance(changes, dict) else ():
        details = change if isinstance(change, dict) else {}
        if details.get("type") == "add":
            lines = lines_of(text_of(details.get("content")))
        else:
            lines, _ = changes_in_diff(lines_of(text_of(details.get("unified_diff"))))
        added[path] = ""
        added[text_of(details.get("move_path")) or path] = "\n".join(lines)
    return added
