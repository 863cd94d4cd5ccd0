"""How the last calls of a running session ended, from the end of its transcript."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rematch_git.core.errors import RematchError
from rematch_git.core.session import Call, Ending, Event, Input, Interrupt, Shell
from rematch_git.hosts import transcripts

TAIL_BYTES = 2_000_000


def failures_at_end(payload: dict[str, Any]) -> int:
    """How many calls in a row have just failed in the agent that a hook's payload comes from."""
    try:
        events = _last_events(_transcript_of(payload))
    except (OSError, RematchError):
        return 0
    return _failures(reversed(events))


def _transcript_of(payload: dict[str, Any]) -> Path:
    path = Path(payload.get("transcript_path") or "")
    # In a subagent Codex names that agent's file, but Claude Code the parent's.
    own = path.parent / path.stem / "subagents" / f"agent-{payload.get('agent_id')}.jsonl"
    return own if own.is_file() else path


def _last_events(path: Path) -> tuple[Event, ...]:
    """Readers take whole files, so they get a short one: the line that tells the host, and the tail."""
    with path.open("rb") as file, tempfile.TemporaryDirectory(prefix="rematch-") as folder:
        first = file.readline(TAIL_BYTES)
        if path.stat().st_size - TAIL_BYTES > file.tell():
            file.seek(-TAIL_BYTES, 2)
            file.readline()
        short = Path(folder, path.name)
        short.write_bytes(first + file.read())
        return transcripts.read(str(short)).events


def _failures(newest_first: Iterable[Event]) -> int:
    failures = 0
    for event in newest_first:
        if isinstance(event, Input | Interrupt | Shell):
            break
        # The call in question has no result yet, and one that was blocked did not run.
        if not isinstance(event, Call) or event.ending in (Ending.ABORTED, Ending.BLOCKED):
            continue
        if event.ending not in (Ending.ERROR, Ending.NOTHING_FOUND):
            break
        failures += 1
    return failures
