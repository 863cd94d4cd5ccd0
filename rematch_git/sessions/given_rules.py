"""What a transcript says about the rule files that the host gave to the model.

Only a checksum of each line is kept. That is enough to ask whether a rule was among them.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from zlib import crc32

from msgspec import Struct

from rematch_git.sessions.session import Call, Event

_MARKS = re.compile(r"<!--.*?-->|^[ \t]*(?:[-+]|\d+[.)])[ \t]|[ \t\r*_`\ufeff]", re.MULTILINE)


class RuleText(Event, frozen=True):
    """The text of rule files, as the host gave it to the model."""

    text: str
    is_whole: bool = False  # it is all that the host loads at the start


class GivenRules(Struct, frozen=True, omit_defaults=True, gc=False):
    lines: tuple[int, ...]  # see `checksums`
    calls: int = 0  # how many of the session's calls came before
    thread: int = 0
    is_whole: bool = False  # it is all that the host loads at the start, so what it lacks was not loaded


@lru_cache(maxsize=4096)
def checksums(text: str) -> frozenset[int]:
    """One for each line that says something. Indentation, item marks, emphasis and case do not count."""
    lines = _MARKS.sub("", text).casefold().encode(errors="replace").split(b"\n")
    return frozenset(crc32(line) >> 4 for line in lines if line)


def given_rules(events: Iterable[Event]) -> Iterator[GivenRules]:
    """The events must be in the order of time. What a subagent shares with the main agent is left out."""
    calls, seen = 0, dict[int, set[int]]()
    for event in events:
        if isinstance(event, Call):
            calls += 1
        elif isinstance(event, RuleText):
            is_first = event.is_whole and event.thread not in seen
            known = seen.setdefault(event.thread, set())
            new = checksums(event.text) - known - seen.get(0, set())
            known |= new
            if new or is_first:
                yield GivenRules(tuple(sorted(new)), calls, event.thread, is_first)
