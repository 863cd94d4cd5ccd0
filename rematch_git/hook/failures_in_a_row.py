"""How often the call that is about to run has just failed.

The adapters for omp, pi and OpenCode see results, and send the count. Claude Code and Codex do not. For
them the hook notes how often in a row it was asked about one call, and opens the transcript only when
that is often enough to matter.
"""

import os
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The file has a fixed number of records, so it never needs cleaning. If two agents share a record, they only
# reset each other's count.
_RECORDS = 1024
_HASH_BYTES, _COUNT_BYTES = 4, 4


def failures_before(
    host: str, payload: "dict[str, Any]", command: str, paths: tuple[str, ...], enough: int, folder: str
) -> int:
    """Count how often this call has just failed in a row.

    Another call or a user's input resets the count. A count below `enough` may be given as 0.
    """
    waits = "sleep " in command.lower()  # such a command is polling, so repeating it is fine
    if isinstance(counted := payload.get("failures"), int):
        return 0 if waits else counted
    if (asked := _times_asked_before(payload, folder)) >= enough and (command or paths) and not waits:
        from rematch_git.hosts.last_result import may_have_failed, transcript_of

        if may_have_failed(transcript := transcript_of(payload)):
            from rematch_git.hosts.recent_calls import failures_at_end

            return min(asked, failures_at_end(host, transcript))
    return 0


def _times_asked_before(payload: "dict[str, Any]", folder: str) -> int:
    agent = ascii([payload.get(key) for key in ("session_id", "transcript_path", "agent_id")])
    arguments = payload.get("tool_input")
    if isinstance(arguments, dict):
        # The description is the model's note on its intent, worded anew each time.
        arguments = sorted(item for item in arguments.items() if item[0] != "description")
    call = zlib.crc32(ascii([agent, payload.get("tool_name"), arguments]).encode()).to_bytes(_HASH_BYTES)
    place = zlib.crc32(agent.encode()) % _RECORDS * (_HASH_BYTES + _COUNT_BYTES)
    try:
        with open(os.path.join(folder, "last-calls-1"), "r+b", buffering=0, opener=_creating) as file:
            file.seek(place)
            last_call, count = file.read(_HASH_BYTES), file.read(_COUNT_BYTES)
            before = int.from_bytes(count) if last_call == call else 0
            file.seek(place)
            file.write(call + (before + 1).to_bytes(_COUNT_BYTES))
    except OSError:
        # On a full or read-only disk the other guards still work.
        return 0
    return before


def _creating(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o666)
