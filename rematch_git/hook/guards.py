"""The hook before a tool call: warn or block when a guard matches.

An agent waits for this at every call, so until a guard may match nothing is imported that Python's `json`
would not bring, and no pattern is compiled.
"""

import os

from rematch_git.hosts.calls import CHANGING_TOOLS, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rematch_git.core.guard_cards import GuardCard
    from rematch_git.core.hook_reply import HookReply
    from rematch_git.store.location import Location


def verdict(payload: "dict[str, Any]", cards: "list[GuardCard]", location: "Location") -> "HookReply | None":
    """The reply to a PreToolUse payload; None lets the call through."""
    tool = str(payload.get("tool_name"))
    command, paths, written = describe(tool, payload.get("tool_input"))
    changes = tool.lower() in CHANGING_TOOLS or command
    changed = _inside(location.top, payload["cwd"], paths) if changes else []
    subjects = {
        "command": command.casefold(),
        "path": "\n".join(changed).casefold(),
        "text": written.casefold(),
    }
    cards = [card for card in cards if _may_match(card, subjects)]
    failures = 0
    if counts := [card["failures"] for card in cards if card["failures"]]:
        from rematch_git.hook.repeats import failures_before

        failures = failures_before(payload, command, paths, min(counts), location.data)
    cards = [card for card in cards if failures >= (card["failures"] or 0)]
    if not cards:
        return None

    from rematch_git.core.guard_cards import hits, reply_to

    model, session_id = str(payload.get("model") or ""), payload.get("session_id")
    return reply_to(hits(cards, location.branch(), model, session_id, command, changed, written, failures))


def _may_match(card: "GuardCard", subjects: dict[str, str]) -> bool:
    return all(
        subjects[part] and all(any(word in subjects[part] for word in words) for words in required)
        for part, required in card["words"].items()
    )


def _inside(top: str, cwd: str, paths: tuple[str, ...]) -> list[str]:
    """Those of the paths that are in the worktree, relative to its top."""
    inside = []
    for path in paths:
        folder, name = os.path.split(os.path.join(cwd, os.path.expanduser(path)))
        full, prefix = os.path.join(os.path.realpath(folder), name), os.path.join(os.path.realpath(top), "")
        if full.startswith(prefix):
            inside.append(full.removeprefix(prefix).replace(os.sep, "/"))
    return inside
