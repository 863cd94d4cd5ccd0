"""Whether an agent's last call plainly succeeded, from the bytes of its transcript.

That settles most calls that merely repeat, for much less than it costs to import a reader.
"""

import os
import re

_TAIL_BYTES = 400_000


def transcript_of(payload: dict[str, object]) -> str:
    path = str(payload.get("transcript_path") or "")
    # In a subagent Codex names that agent's file, but Claude Code the parent's.
    own = os.path.join(os.path.splitext(path)[0], "subagents", f"agent-{payload.get('agent_id')}.jsonl")
    return own if os.path.isfile(own) else path


def may_have_failed(transcript: str) -> bool:
    """Whether the last call may have failed.

    If unsure, as for hosts other than Claude Code and Codex, say yes.
    """
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, file.seek(0, 2) - _TAIL_BYTES))
            lines = file.read().split(b"\n")[1:]
    except (OSError, ValueError):
        return False
    for line in reversed(lines):
        if b'"tool_result"' in line:
            return bool(re.search(rb'"is_error": ?true', line))
        if b'_call_output"' in line:
            return set(re.findall(rb'(?:exited with code|Exit code:|"exit_code\\":) ?(-?\d+)', line)) != {
                b"0"
            }
    return True
