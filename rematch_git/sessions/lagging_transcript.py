"""Completing a transcript that lags behind the agent with the calls that the hook has let through.

Only the transcript knows how a call ended. A call whose end it does not show yet is assumed to have run.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from msgspec import structs

from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import ToolCall


@dataclass(frozen=True, slots=True)
class Asked:
    """A call that the hook was asked about, and let through."""

    call: ToolCall
    unwritten: bool  # the transcript has not grown since, so it cannot hold this call's result


def merged(written: Sequence[ToolCall], asked: Sequence[Asked]) -> list[ToolCall]:
    """One list of the calls in the transcript (`written`) and the hook's notes, each in its own order."""
    places = defaultdict(list)
    for place, call in enumerate(written):
        if not call.stopped:
            places[_likeness(call)].append(place)
    calls: list[ToolCall] = []
    missing: list[Asked] = []
    start = 0
    threads: dict[int, int] = {}  # the transcript and the hook number subagents differently
    for each, following in zip_longest(asked, asked[1:]):
        alike = places[_likeness(each.call)]
        later = (alike[at] for at in range(bisect_left(alike, start), len(alike)))
        found = next((place for place in later if not each.unwritten or _is_open(written[place])), None)
        # A call that was made after the next note is a repeat of this one, whose own record was read before.
        if found is None or (following and written[found].at > following.call.at > 0):
            missing.append(each)
            continue
        twin = written[found]
        if twin.thread and each.call.thread:
            threads.setdefault(twin.thread, each.call.thread)
        calls += _by_time(written[start:found], missing)
        calls.append(
            structs.replace(twin, ending=Ending.OK, hooks=each.call.hooks) if _is_open(twin) else twin
        )
        start, missing = found + 1, []
    calls += _by_time(written[start:], missing)
    return [structs.replace(c, thread=threads[c.thread]) if c.thread in threads else c for c in calls]


def _by_time(written: Sequence[ToolCall], missing: Sequence[Asked]) -> list[ToolCall]:
    calls, at = [], 0
    for each in missing:
        while at < len(written) and written[at].at <= (math.inf if each.unwritten else each.call.at):
            calls.append(written[at])
            at += 1
        calls.append(each.call)
    return [*calls, *written[at:]]


def _is_open(call: ToolCall) -> bool:
    """Whether the transcript has the call, but not yet its result."""
    return call.ending is Ending.ABORTED and not call.interrupted


def _likeness(call: ToolCall) -> object:
    """What identifies a call in both sources. They name tools differently, and may lack the call's id."""
    return call.command.strip() or frozenset(edit.path for edit in call.edits) or call.reads or call.tool
