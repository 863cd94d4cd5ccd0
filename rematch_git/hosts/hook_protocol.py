"""The wording of hook replies that Claude Code set, and that Codex and rematch's own scripts take too."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rematch_git.hosts.hook_reply import HookReply

    Json = dict[str, Any]

STARTS = ("SessionStart", "SubagentStart")


def worded(reply: HookReply, request: Json) -> list[Json]:
    specific = {}
    if reply.denial:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": reply.denial}
    elif reply.context:
        specific = {"additionalContext": reply.context}
    words: Json = {}
    if specific:
        words["hookSpecificOutput"] = {"hookEventName": request["hook_event_name"], **specific}
    if reply.objection:
        words |= {"decision": "block", "reason": reply.objection}
    if reply.notice:
        words["systemMessage"] = reply.notice
    return [words]


def worded_for_script(reply: HookReply, request: Json) -> list[Json]:
    """Word a reply for rematch's own scripts.

    It also says whether there are guards, so they can skip needless calls.
    """
    extra = {"guards": reply.guards} if request["hook_event_name"] in STARTS else {}
    return [words | extra for words in worded(reply, request)]
