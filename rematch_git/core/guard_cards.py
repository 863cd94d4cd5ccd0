"""Guards as the hook's cache holds them, and what the agent is told when one is hit."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from rematch_git.core import delivery
from rematch_git.core.entry import Guard
from rematch_git.core.families import family_of
from rematch_git.core.guards import SECONDS_PER_GUARD, matches, patterns_of
from rematch_git.core.hook_reply import HookReply
from rematch_git.core.prefilter import required_words

# Well inside the time that hosts give the hook, so that slow patterns cannot silence the other guards.
SECONDS_PER_CALL = 1.0


class GuardCard(TypedDict):
    card: "delivery.Card"
    action: str
    failures: int | None
    patterns: dict[str, str]
    words: dict[str, list[list[str]]]  # for each pattern, what a text must hold to match it


def guard_card(card: "delivery.Card", guard: Guard) -> GuardCard:
    patterns = dict(patterns_of(guard))
    words = {part: required_words(pattern) for part, pattern in patterns.items()}
    return GuardCard(card=card, action=guard.action, failures=guard.failures, patterns=patterns, words=words)


def hits(
    cards: Sequence[GuardCard],
    branch: str,
    model: str,
    session_id: str | None,
    command: str,
    paths: Sequence[str],
    written: str,
    failures: int,
) -> list[GuardCard]:
    """A guard acts only where its entry would be delivered, or it would give a withheld lesson away."""
    family = family_of(model) if model else None
    seconds = min(SECONDS_PER_GUARD, SECONDS_PER_CALL / max(1, len(cards)))
    return [
        card
        for card in cards
        if delivery.applies(card["card"], branch, family)
        and not delivery.is_withheld(card["card"], session_id)
        and matches(_guard_of(card), command, paths, written, failures, seconds)
    ]


def reply_to(hit: Sequence[GuardCard]) -> HookReply | None:
    if blocks := [card for card in hit if card["action"] == "block"]:
        heading = "rematch blocked this call, because of a lesson learned in this repository."
        return HookReply(denial=_lessons(heading, blocks))
    if hit:
        heading = "rematch let that call run, but a lesson of this repository applies to it."
        return HookReply(context=_lessons(heading, hit))
    return None


def _lessons(heading: str, hit: Iterable[GuardCard]) -> str:
    lines = (f"- {card['card']['text']} [rematch guard={card['card']['trial']}]" for card in hit)
    return "\n".join([heading, *lines])


def _guard_of(card: GuardCard) -> Guard:
    return Guard(action=card["action"], failures=card["failures"], **card["patterns"])
