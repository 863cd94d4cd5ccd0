"""Holding a running session to its enforced expectations, at a cost that does not grow with its length."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct, field

from rematch_git.core.catching_up import Asked, merged
from rematch_git.core.expect.enforcing import breach, demands, depends_on_earlier, essentials, unmet
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.session import Call, Input, Interrupt, Session
from rematch_git.core.signs import shows, subjects_of
from rematch_git.core.steps import ToolCall
from rematch_git.core.tool_calls import in_time_order, recorded
from rematch_git.hosts import host_named
from rematch_git.hosts.asked_calls import asked_call
from rematch_git.store.location import Location, resolved
from rematch_git.store.trails import Trail

if TYPE_CHECKING:
    from rematch_git.core.guard_cards import ExpectCard

# Past either, what has been read is cut down to its essentials, and is not read again.
MOST_EVENTS = 300
MOST_BYTES = 1_000_000


class _Note(Struct):
    """A call that the hook let through, as `hook/guards.py` writes it."""

    at: float
    tool: str
    arguments: Any
    cwd: str
    size: int | None  # of the main agent's transcript at the time; None for a subagent's call


class _Summary(Struct):
    basis: list[str] = field(default_factory=list)  # the transcript and trials for which `calls` are enough
    calls: list[ToolCall] = field(default_factory=list)
    marks: dict[str, int] = field(default_factory=dict)  # how much of the transcript they stand for
    noted: int = 0  # and of the trail
    prompt: float = 0.0  # the time of the last prompt among that
    answered: dict[str, int] = field(default_factory=dict)  # by trial, the demands that it has spoken of
    objected: str | None = None  # the run whose end it has just put off


class Enforcer:
    """For one request of the hook. `cards` are those that act in the session."""

    def __init__(
        self, host: str, request: dict[str, Any], location: Location, trail: Trail, cards: "list[ExpectCard]"
    ) -> None:
        self._host, self._request, self._trail = host, request, trail
        self._tops = location.tops()
        self._remembering = [card for card in cards if card["noted"]]

    def broken_by_call(self, cards: "Sequence[ExpectCard]") -> "list[ExpectCard]":
        tool, cwd = str(self._request.get("tool_name")), self._request["cwd"]
        call = self._recorded(asked_call(tool, self._request.get("tool_input"), about_to_run_in=cwd), cwd)
        hit = []
        for card in cards:
            expectation = Expectation.of(card["expect"])
            if breach(expectation, self._calls if depends_on_earlier(expectation, call) else (), call):
                hit.append(card)
        return hit

    def unmet_at_end(self) -> "list[ExpectCard]":
        """Once for each demand, and never twice in one run, even where a host does not say that it was."""
        calls, summary = self._calls, self._summary
        run = ascii([self._prompt, self._request.get("turn_id"), self._request.get("prompt_id")])
        prolonged = bool(self._request.get("stop_hook_active"))
        after_word = summary.objected is not None and (prolonged or summary.objected == run)
        hit = []
        for card in self._remembering if after_word or not prolonged else ():
            expectation, trial = Expectation.of(card["expect"]), card["card"]["trial"]
            if unmet(expectation, calls) and (count := demands(expectation, calls)) != summary.answered.get(
                trial
            ):
                summary.answered[trial] = count
                hit.append(card)
        hit = [] if after_word else hit
        if not hit and summary.objected is None:
            return []
        summary.objected = run if hit else None
        # What cannot be remembered could be said for ever.
        return hit if self._trail.save(msgspec.json.encode(summary)) else []

    @cached_property
    def _summary(self) -> _Summary:
        try:
            summary = msgspec.json.decode(self._trail.summary(), type=_Summary)
        except msgspec.DecodeError:
            summary = _Summary()
        basis = [self._transcript, *(card["card"]["trial"] for card in self._remembering)]
        if summary.basis == basis:
            return summary
        return _Summary(basis, answered=summary.answered, objected=summary.objected)

    @cached_property
    def _transcript(self) -> str:
        path = self._request.get("transcript_path")
        if self._request.get("agent_id"):  # for which Codex names the subagent's own file
            path = host_named(self._host).transcripts.locate(str(self._request.get("session_id"))) or path
        return os.path.join(self._request["cwd"], os.path.expanduser(path)) if path else ""

    @cached_property
    def _calls(self) -> list[ToolCall]:
        """The session's calls so far, as far as a verdict can depend on them."""
        from rematch_git.hosts.tails import read_since

        summary = self._summary
        lines, noted = self._trail.notes(summary.noted)
        tail = read_since(self._host, str(self._request.get("session_id")), self._transcript, summary.marks)
        events = tail.session.events if tail.session else ()
        size = tail.marks.get(self._transcript)
        asked = [
            Asked(
                self._recorded(asked_call(n.tool, n.arguments, at=n.at), n.cwd),
                size is not None and n.size == size,
            )
            for n in _notes(lines)
        ]
        calls = summary.calls + merged(self._written(tail.session) if tail.session else [], asked)
        self._prompt = max([summary.prompt, *(event.at for event in events if isinstance(event, Input))])
        if len(events) + len(asked) > MOST_EVENTS or tail.size + noted - summary.noted > MOST_BYTES:
            summary.marks, summary.noted, summary.prompt = tail.marks, noted, self._prompt
            return self._sum_up(calls)
        return calls

    def _sum_up(self, calls: list[ToolCall]) -> list[ToolCall]:
        summary = self._summary
        expectations = {card["card"]["trial"]: Expectation.of(card["expect"]) for card in self._remembering}
        summary.calls = essentials(expectations.values(), calls)
        for trial in summary.answered.keys() & expectations:
            expectation = expectations[trial]
            summary.answered[trial] -= demands(expectation, calls) - demands(expectation, summary.calls)
        self._trail.save(msgspec.json.encode(summary))
        return summary.calls

    def _written(self, session: Session) -> list[ToolCall]:
        events = in_time_order(session.events)
        over = max((at for at, event in enumerate(events) if isinstance(event, Interrupt)), default=0)
        signs = [sign for card in self._remembering for sign in card["noted"]]
        cwd = session.cwd or self._request["cwd"]

        def matters(call: Call) -> bool:
            changed, read = ([f"{cwd}/{path}" for path in paths] for paths in (call.changed, call.read))
            return shows(signs, subjects_of(call.tool, call.command, changed, read, "\n".join(call.added)))

        return [
            self._recorded(call, cwd, interrupted=at < over)
            for at, call in enumerate(events)
            if isinstance(call, Call) and matters(call)
        ]

    def _recorded(self, call: Call, cwd: str, *, interrupted: bool = False) -> ToolCall:
        changed, read = (tuple(resolved(cwd, path) for path in paths) for paths in (call.changed, call.read))
        call = msgspec.structs.replace(call, changed=changed, read=read)
        return recorded(call, os.path.realpath(cwd), self._tops, -call.inherited, interrupted)


def _notes(lines: list[bytes]) -> list[_Note]:
    notes = []
    for line in lines:
        with suppress(msgspec.DecodeError):
            notes.append(msgspec.json.decode(line, type=_Note))
    return notes
