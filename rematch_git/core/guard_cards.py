"""Guards and enforced expectations as the hook's cache holds them, and what the agent is told of a hit.

The hook imports this for every call that may be one, so it works on plain data.
"""

from __future__ import annotations

from rematch_git.core import delivery
from rematch_git.core.families import family_of
from rematch_git.core.hook_reply import HookReply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypedDict

    from rematch_git.core.signs import Sign

    class GuardCard(TypedDict):
        card: delivery.Card
        action: str
        failures: int | None
        patterns: dict[str, str]
        signs: list[Sign]

    class ExpectCard(TypedDict):
        card: delivery.Card
        action: str
        expect: dict[str, Any]  # as in an entry's file
        remedy: str
        at_end: bool  # it speaks at the end of a run
        signs: list[Sign]  # of the calls that can break it
        noted: list[Sign]  # of those on which a later verdict depends

    Hit = GuardCard | ExpectCard


def acts(card: Hit, branch: str, model: str) -> bool:
    """Only where its entry is delivered."""
    return delivery.applies(card["card"], branch, family_of(model) if model else None)


def reply_to(hit: Sequence[Hit]) -> HookReply | None:
    if blocks := [card for card in hit if card["action"] == "block"]:
        heading = "rematch blocked this call, because of a lesson learned in this repository."
        return HookReply(denial=_lessons(heading, blocks))
    if hit:
        heading = "rematch let that call run, but a lesson of this repository applies to it."
        return HookReply(context=_lessons(heading, hit))
    return None


def objection_to(hit: Sequence[Hit]) -> HookReply | None:
    """A model hears nothing after its last reply unless the run goes on, so a warning prolongs it too."""
    firm = any(card["action"] == "block" for card in hit)
    heading = "rematch: a lesson of this repository is not met yet. " + (
        "Do what is missing before you finish."
        if firm
        else "Do what is missing, or say why it is not needed."
    )
    return HookReply(objection=_lessons(heading, hit)) if hit else None


def _lessons(heading: str, hit: Iterable[Hit]) -> str:
    lines = [heading]
    for card in hit:
        lines.append(f"- {card['card']['text']} [rematch guard={card['card']['trial']}]")
        lines += [f"  {card.get('remedy')}"] if "remedy" in card else []
    return "\n".join(lines)
