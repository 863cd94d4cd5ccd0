"""The hook before a tool call and at the end of a run: guards and enforced expectations.

The agent waits for this at every call. So unless the call has the keywords of a guard or an expectation, the
hook compiles no pattern, and imports no more than Python's `json` would.
"""

from __future__ import annotations

import os
import time

from rematch_git.base.keyword_filter import may_match, searchable_parts
from rematch_git.hosts.calls import CHANGING_TOOLS, READING_TOOLS, describe, folder_in, tool_name
from rematch_git.store.location import resolved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rematch_git.enforcing.cards import Hit
    from rematch_git.enforcing.judging import Enforcer
    from rematch_git.hosts.hook_reply import HookReply
    from rematch_git.store.briefing import Briefing, ExpectCard, GuardCard
    from rematch_git.store.location import Location
    from rematch_git.store.trails import Trail

# Well inside the time that hosts give the hook, so that slow patterns cannot silence the other guards.
SECONDS_PER_CALL = 1.0


class HookQuestion:
    """What a host asks the hook: may this call run (PreToolUse), or may the agent finish (Stop)?"""

    def __init__(self, host: str, payload: dict[str, Any]) -> None:
        self._host, self._payload = host, payload
        self._tool = tool_name(str(payload.get("tool_name")))
        self._command, self._paths, self._written = describe(self._tool, payload.get("tool_input"))
        self._folder = f"{payload['cwd']}/{folder_in(payload.get('tool_input'))}"
        files = [resolved(payload["cwd"], path) for path in self._paths]
        self.changed = files if self._tool in CHANGING_TOOLS or self._command else []
        self._read = files if self._tool in READING_TOOLS else []

    def verdict(self, briefings: list[tuple[Location, Briefing]]) -> HookReply | None:
        """Return the warning or denial for a tool call, or None to allow it.

        An entry in several worktrees counts once.
        """
        hit: list[Hit] = []
        trails: dict[str, Trail] = {}
        seen: set[str] = set()
        for location, briefing in briefings:
            guards = [card for card in briefing["guards"] if card["card"]["trial"] not in seen]
            expected = [card for card in briefing["expected"] if card["card"]["trial"] not in seen]
            changed = _inside(location.tops(), self.changed) if self.changed else []
            parts = searchable_parts(
                self._tool, self._command, changed, self._read, self._written, self._folder
            )
            hit += self._guards_hit(location, [c for c in guards if may_match(c["keywords"], parts)], changed)
            if cards := [c for c in expected if may_match(c["keywords"], parts) and self._acts(location, c)]:
                hit += self._enforcer(location, briefing).broken_by_call(cards)
            if any(may_match(card["keywords_to_note"], parts) for card in expected):
                trails[location.data] = self._trail(location)
            seen.update(card["card"]["trial"] for card in hit)
        if not any(card["action"] == "block" for card in hit):
            for trail in trails.values():
                trail.note(self._note())
        if not hit:
            return None
        from rematch_git.enforcing.cards import reply_to

        return reply_to(hit)

    def objection(self, location: Location, briefing: Briefing) -> HookReply | None:
        """Return a reply that sends the agent back to work, or None to let it finish."""
        if not any(card["at_end"] and self._acts(location, card) for card in briefing["expected"]):
            return None
        from rematch_git.enforcing.cards import objection_to

        return objection_to(self._enforcer(location, briefing).unmet_at_end())

    def _guards_hit(self, location: Location, cards: list[GuardCard], changed: list[str]) -> list[GuardCard]:
        failures = 0
        if counts := [card["failures"] for card in cards if card["failures"]]:
            from rematch_git.hook.failures_in_a_row import failures_before

            call = self._host, self._payload, self._command, self._paths
            failures = failures_before(*call, min(counts), location.data)
        cards = [card for card in cards if failures >= (card["failures"] or 0) and self._acts(location, card)]
        if not cards:
            return []
        from rematch_git.entries.guards import SECONDS_PER_GUARD, all_found

        seconds = min(SECONDS_PER_GUARD, SECONDS_PER_CALL / len(cards))
        return [c for c in cards if all_found(c["patterns"], self._command, changed, self._written, seconds)]

    def _acts(self, location: Location, card: Hit) -> bool:
        from rematch_git.enforcing.cards import acts

        return acts(card, location.branch(), str(self._payload.get("model") or ""))

    def _enforcer(self, location: Location, briefing: Briefing) -> Enforcer:
        from rematch_git.enforcing.judging import Enforcer

        cards: list[ExpectCard] = [card for card in briefing["expected"] if self._acts(location, card)]
        return Enforcer(self._host, self._payload, location, self._trail(location), cards)

    def _trail(self, location: Location) -> Trail:
        from rematch_git.store.trails import Trail

        return Trail(
            location.data, str(self._payload.get("session_id") or self._payload.get("transcript_path"))
        )

    def _note(self) -> dict[str, Any]:
        payload = self._payload
        try:
            size = None if payload.get("agent_id") else os.stat(payload["transcript_path"]).st_size
        except (OSError, KeyError, TypeError, ValueError):
            size = None
        from rematch_git.base.masking import masked_arguments

        arguments = masked_arguments(payload.get("tool_input"))
        return {
            "at": time.time(),
            "tool": str(payload.get("tool_name")),
            "arguments": arguments,
            "cwd": payload["cwd"],
            "size": size,
            "agent": payload.get("agent_id"),
        }


def _inside(tops: list[str], files: list[str]) -> list[str]:
    """Return the files that are in a worktree, relative to its top.

    If worktrees are nested, the deepest is used.
    """
    folders = sorted((os.path.join(top, "") for top in tops), key=len, reverse=True)
    places = (next((f.removeprefix(top) for top in folders if f.startswith(top)), "") for f in files)
    return [place.replace(os.sep, "/") for place in places if place]
