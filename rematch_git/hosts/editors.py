"""Telling when an editor has started a hook that was installed for a host.

Cursor and VS Code can run Claude Code's hooks, and VS Code those of Copilot CLI too. Their sessions are not
the host's, and rematch cannot read them. Both take an exit with 0 and no output to mean "go on as usual".

Only the payload tells: a host that runs in an editor's terminal has that editor's variables too.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rematch_git.hosts.hook_protocol import Json


def is_from_cursor(payload: Json) -> bool:
    return "cursor_version" in payload or "workspace_roots" in payload


def is_from_vs_code(payload: Json) -> bool:
    """VS Code dates each payload, and keeps its transcripts in `<extension>/transcripts`."""
    transcript = payload.get("transcript_path")
    if isinstance(transcript, str):
        return "timestamp" in payload and os.path.basename(os.path.dirname(transcript)) == "transcripts"
    return "timestamp" in payload and "hookEventName" in payload  # as its first releases spelled it


def is_not_from_claude_code(payload: Json) -> bool:
    """Claude Code names a transcript in every payload. VS Code does so only once it has written one."""
    is_dated_only = "timestamp" in payload and "transcript_path" not in payload
    return is_dated_only or is_from_cursor(payload) or is_from_vs_code(payload)
