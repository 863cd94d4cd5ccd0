"""The briefing: all that a hook needs, in one small file that shows when it is out of date."""

from __future__ import annotations

import json
import os

from rematch_git.store.atomic import write_whole
from rematch_git.store.location import Location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypedDict

    from rematch_git.core.delivery import Card
    from rematch_git.core.guard_cards import ExpectCard, GuardCard

    class Briefing(TypedDict):
        watched: list[str]  # the files and folders that it was made from
        stamps: list[int]
        enabled: bool
        complete: bool  # False while an entry that was written by hand awaits its admission
        cards: list[Card]
        guards: list[GuardCard]
        expected: list[ExpectCard]  # the enforced expectations
        news: dict[str, str]  # lines for the user, each under a name by which it is told once


_FORMAT = 3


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
    """None when it is missing or out of date."""
    try:
        with open(_path(location), "rb") as file:
            briefing: Briefing = json.loads(file.read())
        # The first path shows a repository that was copied or moved.
        fresh = briefing["watched"][0] == os.path.join(location.top, ".rematch", "policy.yaml")
        return briefing if fresh and stamps_of(briefing["watched"]) == briefing["stamps"] else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def save_briefing(location: Location, briefing: Briefing) -> None:
    write_whole(_path(location), json.dumps(briefing).encode())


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
    return os.path.join(location.cache, f"briefing-{_FORMAT}-{location.key}.json")
