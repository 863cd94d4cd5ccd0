"""Guards and enforced expectations as the hook's cache holds them, and what the hook tells the agent.

A card is a plain dict, because the hook cannot afford to import the classes of an entry for each call.
"""

from __future__ import annotations

from rematch_git.core import delivery
from rematch_git.core.families import family_of
from rematch_git.core.hook_reply import HookReply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypedDict

    from rematch_git.core.keyword_filter import Keywords

    class GuardCard(TypedDict):
        card: delivery.Card
        action: str
        failures: int | None
        patterns: dict[str, str]
        keywords: list[Keywords]

    class ExpectCard(TypedDict):
        card: delivery.Card
        action: str
        expect: dict[str, Any]  # as in an entry's file
        remedy: str
        at_end: bool  # whether it is checked at the end of a run, and not before a call
        keywords: list[Keywords]  # of the calls that can break it
        keywords_to_note: list[Keywords]  # of the calls on which a later verdict depends

    Hit = GuardCard | ExpectCard


def acts(card: Hit, branch: str, model: str) -> bool:
    """A card acts only on the branches and for the models to which its entry is delivered."""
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
    """Sends the agent back to work. A warning does so too, since the model would not see it otherwise."""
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
