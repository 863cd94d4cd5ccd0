"""How the last calls of a running session ended, from the end of its transcript."""

from collections.abc import Iterable
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import host_named
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.tails import read_from
from rematch_git.sessions.session import Call, Ending, Event, Input, Interrupt, Shell

TAIL_BYTES = 2_000_000


def failures_at_end(host: str, transcript: str) -> int:
    """How many calls in a row have just failed."""
    storage, path = host_named(host).transcripts, Path(transcript)
    if not isinstance(storage, LineFiles):
        return 0
    try:
        events = read_from(storage, path, {transcript: path.stat().st_size - TAIL_BYTES}).events
    except (OSError, RematchError):
        return 0
    # One file may hold the subagents' threads too. The agent that asks has made the latest call.
    calls = [event for event in reversed(events) if isinstance(event, Call)]
    subagent = bool(calls) and max(calls, key=lambda call: call.at).subagent
    return _failures(event for event in reversed(events) if event.subagent == subagent)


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
