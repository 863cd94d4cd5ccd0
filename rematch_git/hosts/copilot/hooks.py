"""Where Copilot's hooks differ from the hook protocol. Every hook imports this module, so it stays light."""

from __future__ import annotations

import os

from rematch_git.hosts.copilot.tools import shared_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rematch_git.hosts.hook_protocol import Json
    from rematch_git.hosts.hook_reply import HookReply

EVENTS = "events.jsonl"


def home() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("COPILOT_HOME") or "~/.copilot"))


def session_folder(session_id: str) -> str:
    return os.path.join(home(), "session-state", os.path.basename(session_id))


def request_of(payload: Json) -> Json:
    request = dict(payload)
    if "agentName" in payload:  # this payload alone names no event, and has its fields in camel case
        request.setdefault("hook_event_name", "SubagentStart")
    sender = str(payload.get("session_id") or payload.get("sessionId") or "")
    if folder := sender and _main_folder(payload, sender):
        request["session_id"] = os.path.basename(folder)
        request["transcript_path"] = os.path.join(folder, EVENTS)
        if sender != request["session_id"]:
            request.setdefault("agent_id", sender)
        _follow_compaction(request, os.path.join(folder, f"rematch-compacted-{os.path.basename(sender)}"))
    if "tool_name" in payload:
        tool, arguments = shared_form(str(payload["tool_name"]), payload.get("tool_input"))
        request |= {"tool_name": tool, "tool_input": arguments}
    if request.get("hook_event_name") == "Stop":
        request.setdefault("stop_hook_active", False)  # older versions do not say
        if "agent_id" in request:  # Copilot does not heed the reply when a subagent ends
            request["hook_event_name"] = "SubagentStop"
    return request


def worded(reply: HookReply, request: Json) -> list[Json]:
    words = {"additionalContext": reply.context} if reply.context else {}
    if reply.denial:
        words |= {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
    if reply.objection:
        words |= {"decision": "block", "reason": reply.objection}
    return [{"type": "progress", "message": reply.notice}, words] if reply.notice else [words]


def _main_folder(payload: Json, sender: str) -> str | None:
    """Find the main session's folder.

    A subagent sends its own id and at most its parent's, which may be a subagent too.
    """
    if isinstance(transcript := payload.get("transcript_path") or payload.get("transcriptPath"), str):
        return os.path.dirname(transcript) if os.path.basename(transcript) == EVENTS else None
    folder = session_folder(str(payload.get("parent_agent_id") or sender))
    if os.path.isdir(folder) or payload.get("hook_event_name") in ("SessionStart", "SessionEnd"):
        return folder
    from glob import escape, glob

    # Copilot marks each session that it has open with the id of its process.
    lock = f"inuse.{os.environ.get('REMATCH_HOST_PID')}.lock"
    locks = glob(os.path.join(escape(os.path.dirname(folder)), "*", lock))
    return os.path.dirname(max(locks, key=os.path.getmtime)) if locks else None


def _follow_compaction(request: Json, mark: str) -> None:
    """Deliver the entries again after a compaction.

    No hook follows one, so a marker file tells the next hook.
    """
    event = request.get("hook_event_name")
    try:
        if event == "PreCompact":
            open(mark, "w").close()
        elif event in ("SessionStart", "UserPromptSubmit", "PreToolUse"):
            os.unlink(mark)
            request["source"] = "compact"
            if event == "UserPromptSubmit":
                request["hook_event_name"] = "SubagentStart" if "agent_id" in request else "SessionStart"
    except OSError:
        pass  # as a rule, there is no mark
