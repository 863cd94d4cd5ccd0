"""The text that an agent is given, and reading it back from a transcript.

Hooks import this module on every session start, so it works on plain data and imports next to nothing.
"""

from __future__ import annotations

import re
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import NotRequired, TypedDict

    class Card(TypedDict):
        """An entry that may be delivered."""

        trial: str  # id@version, and .round from the second round on
        text: str
        branch: str | None
        families: list[str]  # only these get it; empty for all
        not_families: list[str]  # these get a sibling in its place
        not_families_on: NotRequired[dict[str, list[str]]]  # likewise, but only on that branch
        withhold: float  # the share of sessions that go without it


MARKER_START = "[rematch"
_HEADING = "Lessons learned in this repository. Follow those that apply to your task."
_TRIAL = r"[a-z0-9_-]+@[0-9a-f]{8}(?:\.\d{1,6})?"


def applies(card: Card, branch: str, family: str | None) -> bool:
    """Whether an entry is for this branch and model.

    An unknown model gets the parent entry, never a sibling.
    """
    displaced = [*card["not_families"], *card.get("not_families_on", {}).get(branch, ())]
    for_family = family not in displaced and (not card["families"] or family in card["families"])
    return card["branch"] in (None, branch) and for_family


def is_withheld(card: Card, session_id: str | None) -> bool:
    if not session_id or not card["withhold"]:
        return False
    # CRC-32 is linear, so alone it would withhold entries together. The mixing makes them independent.
    value = zlib.crc32(f"{session_id} {card['trial']}".encode(errors="replace"))
    for multiplier in (0x85EBCA6B, 0xC2B2AE35):
        value = (value ^ value >> 16) * multiplier % 2**32
    return value / 2**32 < card["withhold"]


def render(
    cards: Iterable[Card],
    branch: str,
    family: str | None,
    session_id: str | None,
    cap: int,
    exported: Sequence[str] = (),
) -> str:
    """Return the text that an agent is given.

    Earlier cards go first, and those that exceed `cap` bytes are left out.

    The host gives the agent the `exported` trials from files of its own, so they get a marker and no text.
    """
    heading = f"{_HEADING} [rematch branch={branch}]"
    lines = [f"[rematch exported={trial}]" for trial in exported]
    versions_exported = {trial.partition(".")[0] for trial in exported}
    room = cap - len("\n".join([heading, *lines]).encode(errors="replace"))
    for card in cards:
        if not applies(card, branch, family) or card["trial"].partition(".")[0] in versions_exported:
            continue
        # The marker follows the text, so text that a host cut short does not pass for loaded.
        line = f"- {card['text']} [rematch entry={card['trial']}]"
        size = len(line.encode(errors="replace")) + 1
        if size > room:
            continue
        room -= size
        if is_withheld(card, session_id):
            # Only the version, because an id such as use-pnpm would give the lesson away.
            line = f"[rematch withheld={card['trial'].partition('@')[2]}]"
        lines.append(line)
    return "\n".join([heading, *lines]) if lines else ""


def left_out(cards: Iterable[Card], branch: str, family: str | None, text: str) -> list[str]:
    """The ids of the entries for which `render` had no room. Every marker holds its entry's version."""
    named = (card["trial"].partition("@") for card in cards if applies(card, branch, family))
    return [name for name, _, version in named if version.partition(".")[0] not in text]


def branch_in(text: str) -> str | None:
    found = re.search(r"\[rematch branch=([^ \n]+)\]", text)
    return found[1] if found else None


def trials_in(text: str, marker: str = "entry") -> list[str]:
    return re.findall(rf"\[rematch {marker}=({_TRIAL})\]", text)


def withheld_in(text: str) -> list[str]:
    """Return the versions that the text marks as withheld, each with its round if that is not the first."""
    return re.findall(r"\[rematch withheld=([0-9a-f]{8}(?:\.\d{1,6})?)\]", text)
