"""The briefing is one small cached file with all that a hook needs.

It lists its sources, to notice changes.
"""

from __future__ import annotations

import json
import os

from rematch_git.store.atomic import read_checked, write_checked
from rematch_git.store.location import Location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TypedDict

    from rematch_git.base.keyword_filter import Keywords
    from rematch_git.sessions.delivery import Card

    class GuardCard(TypedDict):
        card: Card
        action: str
        failures: int | None
        patterns: dict[str, str]
        keywords: list[Keywords]

    class ExpectCard(TypedDict):
        card: Card
        action: str
        expect: dict[str, Any]  # as in an entry's file
        remedy: str
        at_end: bool  # whether it is checked at the end of a run, and not before a call
        keywords: list[Keywords]  # of the calls that can break it
        keywords_to_note: list[Keywords]  # of the calls on which a later verdict depends

    class Briefing(TypedDict):
        watched: list[str]  # the files and folders that it was made from
        stamps: list[int]
        enabled: bool
        journal: int  # the journal's format, as `journal_format` gives it
        approved: list[str]  # a copy of the journal's approvals, for when it cannot be read
        complete: bool  # if false, as when an entry awaits admission, each session start rebuilds it
        lacked: list[str]  # the ids of the tracked rules that no rule file gives to agents
        cards: list[Card]
        guards: list[GuardCard]
        expected: list[ExpectCard]  # the enforced expectations
        news: dict[str, str]  # lines for the user, each under a key that ensures it is shown only once


_FORMAT = 5
URGENT = "urgent:"  # news with such a key is shown even if we cannot record that it was


def stamps_of(paths: Iterable[str]) -> list[int]:
    stamps = []
    for path in paths:
        try:
            state = os.stat(path)
            stamps.append(state.st_mtime_ns + state.st_ctime_ns + state.st_size + state.st_ino)
        except OSError:
            stamps.append(0)
    return stamps


def read_briefing(location: Location) -> Briefing | None:
    """Return the saved briefing, or None if it is missing, damaged or out of date."""
    briefing = last_briefing(location)
    # If the first path is not this worktree's policy, the repository was copied or moved.
    if not briefing or briefing["watched"][0] != os.path.join(location.top, ".rematch", "policy.yaml"):
        return None
    return briefing if stamps_of(briefing["watched"]) == briefing["stamps"] else None


def last_briefing(location: Location) -> Briefing | None:
    """Return the saved briefing even if it is out of date, or None if it is missing or damaged."""
    return json.loads(body) if (body := read_checked(_path(location))) else None


def journal_format(location: Location) -> int:
    """Read the journal's format from SQLite's file header.

    Returns 0 if it is missing, and -1 if it is damaged.

    Call it only before this process opens the journal, since closing a file gives up all locks on it.
    """
    try:
        with open(location.journal, "rb", buffering=0) as file:
            header, size = file.read(64), os.fstat(file.fileno()).st_size
    except FileNotFoundError:
        return 0
    except OSError:
        return -1
    is_whole = size >= int.from_bytes(header[16:18]) * int.from_bytes(header[28:32])  # page size and count
    return int.from_bytes(header[60:64]) if header.startswith(b"SQLite format 3\0") and is_whole else -1


def save_briefing(location: Location, briefing: Briefing) -> None:
    write_checked(_path(location), json.dumps(briefing).encode())


def told(location: Location) -> set[str]:
    try:
        with open(os.path.join(location.data, "told"), encoding="ascii", errors="replace") as file:
            return set(file.read().split())
    except OSError:
        return set()


def mark_told(location: Location, names: Iterable[str]) -> None:
    with open(os.path.join(location.data, "told"), "a", encoding="ascii") as file:
        file.write("".join(f"{name}\n" for name in names))


def _path(location: Location) -> str:
    return os.path.join(location.cache, f"briefing-{_FORMAT}-{location.key}")
