"""Guards and enforced expectations as the hook's cache holds them, and what the hook tells the agent.

A card is a plain dict, because the hook cannot afford to import the classes of an entry for each call.
"""

from __future__ import annotations

from rematch_git.hosts.hook_reply import HookReply
from rematch_git.sessions import delivery
from rematch_git.sessions.families import family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from rematch_git.store.briefing import ExpectCard, GuardCard

    Hit = GuardCard | ExpectCard


def acts(card: Hit, branch: str, model: str) -> bool:
    """Whether a guard or expectation applies here.

    It does only on the branches and models that get its entry.
    """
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
