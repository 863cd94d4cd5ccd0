"""The team's blocks, which stop a call in both arms of a replay as they do in an ordinary session."""

from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from rematch_git.enforcing.cards import acts, reply_to
from rematch_git.entries.guards import SECONDS_PER_GUARD, all_found
from rematch_git.expectations.enforcing import breach
from rematch_git.expectations.forms import Expectation
from rematch_git.replaying.treatment import Treatment
from rematch_git.sessions.session import Ending
from rematch_git.sessions.steps import ToolCall
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import refresh_briefing

if TYPE_CHECKING:
    from rematch_git.enforcing.cards import Hit
    from rematch_git.store.briefing import GuardCard

# The usual message quotes the entry, which would reveal the lesson to a run that must not have it.
_WITHOUT_THE_TEXT = "rematch blocked this call."


class Blocks:
    """The blocks that act in a replay.

    The replayed entry's own expectation is left out, to test its text alone.
    """

    def __init__(self, repo: Repository, lesson: Treatment, model: str | None) -> None:
        self._lesson, self._branch, self._model = lesson, repo.branch(), model
        briefing = refresh_briefing(repo)  # as at the start of a session
        self._guards = [card for card in briefing["guards"] if card["action"] == "block"]
        self._expected = [
            (card, Expectation.of(card["expect"]))
            for card in briefing["expected"]
            if card["action"] == "block" and not self._is_own(card)
        ]

    def denial(self, earlier: Sequence[ToolCall], call: ToolCall, model: str) -> str:
        """What the agent is told if the call is blocked. `model` is the one that the host named, if any."""
        hit: list[Hit] = [card for card in self._guards if _catches(card, earlier, call)]
        hit += [card for card, expectation in self._expected if breach(expectation, earlier, call)]
        hit = [card for card in hit if acts(card, self._branch, model or self._model or "")]
        quotable = [c for c in hit if not (self._is_own(c) or self._lesson.is_in(c["card"]["text"]))]
        if reply := reply_to(quotable):
            return reply.denial
        return _WITHOUT_THE_TEXT if hit else ""

    def _is_own(self, card: "Hit") -> bool:
        return card["card"]["trial"].startswith(f"{self._lesson.id}@")


def _catches(card: "GuardCard", earlier: Sequence[ToolCall], call: ToolCall) -> bool:
    if card["failures"] and _failures_before(earlier, call) < card["failures"]:
        return False
    return bool(all_found(card["patterns"], call.command, call.edited, call.added, SECONDS_PER_GUARD))


def _failures_before(earlier: Sequence[ToolCall], call: ToolCall) -> int:
    """Count how often this same call has just failed. A command with `sleep` is polling, and counts as 0."""
    if "sleep " in call.command.lower() or not (call.command or call.edits or call.reads):
        return 0

    def is_same_and_failed(each: ToolCall) -> bool:
        same = all(
            getattr(each, part) == getattr(call, part) for part in ("tool", "command", "edits", "reads")
        )
        return same and each.ending is Ending.ERROR

    return len(list(takewhile(is_same_and_failed, reversed(earlier))))
