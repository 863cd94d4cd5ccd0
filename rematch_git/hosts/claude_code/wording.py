"""What Claude Code's own phrases mean. Older versions record little else about who said or stopped what."""

import re

from rematch_git.hosts.claude_code.rows import Row
from rematch_git.hosts.endings import failure
from rematch_git.sessions.session import Ending

INTERRUPT = "[Request interrupted by user"
PLAN = "Implement the following plan:"
IN_BACKGROUND = re.compile(r"Command (?:running in|was manually|did not complete .{0,80}the) background")

_HOST_OPENINGS = (
    "<command-name>",
    "<command-message>",
    "<command-args>",
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "<task-notification>",
    "<bash-notification>",
    "<agent-notification>",
    "<teammate-message",
    "<user-prompt-submit-hook>",
    "<session-start-hook>",
    "<post-tool-use-hook>",
    "<user-memory-input>",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    PLAN,
    "Stop hook feedback:",
    "Operation stopped by hook",
    "Tool loaded.",
)
_ADDED_BLOCK = re.compile(r"<(system-reminder|ide_[a-z_]+)>.*?(?:</\1>|\Z)", re.DOTALL)
# A command that becomes a prompt opens with this tag. One that the host answers itself opens with its name.
_PROMPT_COMMAND = re.compile(
    r"<command-message>[^<]*</command-message>\s*<command-name>/?([^<]+)</command-name>\s*"
    r"<command-args>(.*)</command-args>",
    re.DOTALL,
)
_REFUSALS = (
    "The user doesn't want to proceed with this tool use",
    "The user doesn't want to take this action",
    "User rejected tool use",
)
_REASON = re.compile(r"(?:the user said|provided the following reason for the rejection):\s*(.+)", re.DOTALL)
_CLARIFY = "The user wants to clarify these questions."
_ABORTED = re.compile(
    r"\[Request interrupted by user|Sibling tool call errored|Cancelled: parallel tool call"
    r"|Interrupted by user|Streaming fallback|Tool permission request failed"
)
_BLOCKED = re.compile(
    r"PreToolUse:\S+ hook |Hook PreToolUse:|\S+ operation blocked by hook|Blocked by hook"
    r"|Permission (?:to use|for this)\b.{0,2000}? (?:has been|was) (?:auto-)?denied"
    r"|Claude requested permissions? to |This command requires approval"
    r"|This Bash command contains multiple operations",
    re.DOTALL,
)
_EXIT = re.compile(r"(?:Error: )?Exit code (-?\d{1,9})\s*")


def typed_words(text: str) -> str:
    """A user row's text without what the host added, which may be all of it."""
    if "<" in text:
        text = _ADDED_BLOCK.sub("", text)
    text = text.strip()
    if (command := _PROMPT_COMMAND.match(text)) and (arguments := command[2].strip()):
        return f"/{command[1]} {arguments}"
    return "" if text.startswith(_HOST_OPENINGS) else text


def failed(row: Row, command: str, text: str) -> tuple[Ending, str]:
    """The ending and message of a result that is flagged as an error."""
    text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    source = row.permission_decision.source if row.permission_decision else None
    if row.tool_call_ended == "stopped_during_run" or _ABORTED.match(text):
        return Ending.ABORTED, text
    if source == "user_reject" or text.startswith(_REFUSALS):
        return Ending.REFUSED, text
    if row.denial or _BLOCKED.match(text):
        return Ending.BLOCKED, text
    if exited := _EXIT.match(text):
        output = text[exited.end() :]
        if output.startswith(INTERRUPT):
            return Ending.ABORTED, output
        return failure(command, output, int(exited[1])), output or text
    return failure(command, text, None), text


def refusal_reason(row: Row, text: str) -> str:
    """What the user said when refusing a tool, if anything."""
    said = _REASON.search(text)
    bare = text if row.holds_persons_words and not text.startswith(_REFUSALS) else ""
    reason = row.user_feedback or (typed_words(said[1]) if said else bare)
    # Choosing to talk over the agent's questions is a pick from a menu, which the host puts into words.
    return "" if reason.startswith(_CLARIFY) else reason
