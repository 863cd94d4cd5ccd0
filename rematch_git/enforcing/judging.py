"""Checking a running session against its enforced expectations.

The agent waits for the answer, so its cost must not grow with the session. Once the session is long, the
calls that still matter are saved as a summary, and only the rest of the transcript is read.
"""

import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct, field

from rematch_git.base.keyword_filter import may_match, searchable_parts
from rematch_git.expectations.enforcing import breach, depends_on_earlier, essentials, times_due, unmet
from rematch_git.expectations.forms import Expectation, Requirement
from rematch_git.hosts import host_named
from rematch_git.hosts.asked_calls import asked_call
from rematch_git.rules.script_bodies import with_script_bodies
from rematch_git.sessions.hook_runs import GitHook, Hooks
from rematch_git.sessions.lagging_transcript import Asked, merged
from rematch_git.sessions.places import Places
from rematch_git.sessions.session import Call, Ending, Input, Interrupt, Session
from rematch_git.sessions.steps import ToolCall
from rematch_git.sessions.tool_calls import in_time_order, masked_call, recorded
from rematch_git.store.location import Location, branch_at, resolved
from rematch_git.store.trails import Trail

if TYPE_CHECKING:
    from rematch_git.hosts.tails import Tail
    from rematch_git.store.briefing import ExpectCard

# Once the hook has read more than this, it saves a summary, so that it need not read the same again.
MOST_EVENTS = 300
MOST_BYTES = 1_000_000

_ENDLESS = re.compile(r"(?:^| )(?:dev|serve|start|runserver|--watch|uvicorn|http\.server|tail -[fF])(?: |$)")


class _Note(Struct):
    """A call that the hook let through, as `hook/guards.py` writes it."""

    at: float
    tool: str
    arguments: Any
    cwd: str
    size: int | None  # of the main agent's transcript at the time; None for a subagent's call
    agent: Any = None  # the host's id of the subagent that made the call


class _Summary(Struct):
    """What the hook saves of a session between two of its calls."""

    basis: list[str] = field(default_factory=list)  # the transcript and the trials that it was made for
    calls: list[ToolCall] = field(default_factory=list)
    marks: dict[str, int] = field(default_factory=dict)  # how much of each transcript file it covers
    noted: int = 0  # how many bytes of the hook's own notes it covers
    prompt: float = 0.0  # the time of the last prompt that it covers
    answered: dict[str, int] = field(default_factory=dict)  # by trial, `times_due` at the last objection
    objected: str | None = None  # the run in which the agent was last sent back


class Enforcer:
    """Answers one request of the hook. `cards` are the enforced expectations that act in the session."""

    def __init__(
        self, host: str, request: dict[str, Any], location: Location, trail: Trail, cards: "list[ExpectCard]"
    ) -> None:
        self._host, self._request, self._trail = host, request, trail
        self._tops = location.tops()
        self._branch_of = cache(branch_at)
        self._needing_history = [card for card in cards if card["keywords_to_note"]]
        self._hooks: Hooks = cache(partial(_git_hooks, location.top)) if self._needing_history else tuple

    def broken_by_call(self, cards: "Sequence[ExpectCard]") -> "list[ExpectCard]":
        tool, cwd = str(self._request.get("tool_name")), self._request["cwd"]
        asked = asked_call(tool, self._request.get("tool_input"), about_to_run_in=cwd)
        call = self._recorded(asked, cwd, agent=self._request.get("agent_id"))
        hit = []
        for card in cards:
            expectation = Expectation.of(card["expect"])
            if breach(expectation, self._calls if depends_on_earlier(expectation, call) else (), call):
                hit += [] if self._is_right_where_it_runs(expectation, asked) else [card]
        return hit

    def _is_right_where_it_runs(self, expectation: Expectation, asked: Call) -> bool:
        """A host may not tell the hook in which folder a command is to run, but its transcript can."""
        is_placed = any(each.within or each.outside for each in expectation.patterns.values())
        if asked.folder or not asked.command or not (is_placed or isinstance(expectation, Requirement)):
            return False
        session = self._tail.session
        calls = (each for each in reversed(session.events if session else ()) if isinstance(each, Call))
        twin = next((each for each in calls if each.command == asked.command), None)
        if not (session and twin and twin.folder and twin.ending is Ending.ABORTED):  # it has no result yet
            return False
        moved = msgspec.structs.replace(asked, folder=twin.folder)
        call = self._recorded(moved, session.cwd or self._request["cwd"], agent=self._request.get("agent_id"))
        return not breach(expectation, self._calls if depends_on_earlier(expectation, call) else (), call)

    def unmet_at_end(self) -> "list[ExpectCard]":
        """The expectations for which the agent is sent back when it wants to finish.

        Each objects once, until a new step makes it due again. The agent is never sent back twice in one
        run, even if the host does not report that it has been.
        """
        if _is_waiting(self._request.get("background_tasks")):
            return []
        calls, summary = self._calls, self._summary
        run = ascii([self._prompt, self._request.get("turn_id"), self._request.get("prompt_id")])
        was_sent_back = bool(self._request.get("stop_hook_active"))
        has_objected = summary.objected is not None and (was_sent_back or summary.objected == run)
        hit = []
        for card in self._needing_history if has_objected or not was_sent_back else ():
            expectation, trial = Expectation.of(card["expect"]), card["card"]["trial"]
            if unmet(expectation, calls) and (count := times_due(expectation, calls)) != summary.answered.get(
                trial
            ):
                summary.answered[trial] = count
                hit.append(card)
        hit = [] if has_objected else hit
        if not hit and summary.objected is None:
            return []
        summary.objected = run if hit else None
        # If the objection cannot be saved, it would be repeated for ever, so it is not made.
        return hit if self._trail.save(msgspec.json.encode(summary)) else []

    @cached_property
    def _summary(self) -> _Summary:
        try:
            summary = msgspec.json.decode(self._trail.summary(), type=_Summary)
        except msgspec.DecodeError:
            summary = _Summary()
        basis = [self._transcript, *(card["card"]["trial"] for card in self._needing_history)]
        if summary.basis == basis:
            return summary
        return _Summary(basis, answered=summary.answered, objected=summary.objected)

    @cached_property
    def _transcript(self) -> str:
        path = self._request.get("transcript_path")
        if self._request.get("agent_id"):  # Codex then gives the subagent's transcript, not the main one
            path = host_named(self._host).transcripts.locate(str(self._request.get("session_id"))) or path
        return os.path.join(self._request["cwd"], os.path.expanduser(path)) if path else ""

    @cached_property
    def _tail(self) -> "Tail":
        """The part of the transcript that the summary does not cover."""
        from rematch_git.hosts.tails import read_since

        session_id = str(self._request.get("session_id"))
        return read_since(self._host, session_id, self._transcript, self._summary.marks)

    @cached_property
    def _calls(self) -> list[ToolCall]:
        """Return the session's calls so far that can affect an enforced expectation."""
        summary, tail = self._summary, self._tail
        lines, noted = self._trail.notes(summary.noted)
        events = tail.session.events if tail.session else ()
        size = tail.marks.get(self._transcript)
        asked = [
            Asked(
                self._recorded(asked_call(n.tool, n.arguments, at=n.at), n.cwd, agent=n.agent),
                size is not None and n.size == size,
            )
            for n in _notes(lines)
        ]
        calls = summary.calls + merged(self._written(tail.session) if tail.session else [], asked)
        self._prompt = max([summary.prompt, *(event.at for event in events if isinstance(event, Input))])
        if len(events) + len(asked) > MOST_EVENTS or tail.size + noted - summary.noted > MOST_BYTES:
            summary.marks, summary.noted, summary.prompt = tail.marks, noted, self._prompt
            return self._summarise(calls)
        return calls

    def _summarise(self, calls: list[ToolCall]) -> list[ToolCall]:
        summary = self._summary
        expectations = {
            card["card"]["trial"]: Expectation.of(card["expect"]) for card in self._needing_history
        }
        summary.calls = essentials(expectations.values(), calls)
        for trial in summary.answered.keys() & expectations:
            expectation = expectations[trial]
            summary.answered[trial] -= times_due(expectation, calls) - times_due(expectation, summary.calls)
        self._trail.save(msgspec.json.encode(summary))
        return summary.calls

    def _written(self, session: Session) -> list[ToolCall]:
        events = in_time_order(session.events)
        over = max((at for at, event in enumerate(events) if isinstance(event, Interrupt)), default=0)
        keywords = [each for card in self._needing_history for each in card["keywords_to_note"]]
        cwd = session.cwd or self._request["cwd"]

        def matters(call: Call) -> bool:
            changed, read = ([f"{cwd}/{path}" for path in paths] for paths in (call.changed, call.read))
            added, folder = "\n".join(call.added), f"{cwd}/{call.folder}"
            return may_match(
                keywords, searchable_parts(call.tool, call.command, changed, read, added, folder)
            )

        return [
            # Masked like the notes, since it may be stored.
            masked_call(self._recorded(call, cwd, interrupted=at < over))
            for at, call in enumerate(events)
            if isinstance(call, Call) and matters(call)
        ]

    def _recorded(self, call: Call, cwd: str, *, interrupted: bool = False, agent: object = None) -> ToolCall:
        changed, read = (tuple(resolved(cwd, path) for path in paths) for paths in (call.changed, call.read))
        call = msgspec.structs.replace(
            call,
            changed=changed,
            read=read,
            folder=os.path.realpath(call.folder) if os.path.isabs(call.folder) else call.folder,
            thread=subagent_number(str(agent)) if agent else call.thread,
        )
        places = Places(os.path.realpath(cwd), self._tops, branch_of=self._branch_of)
        return with_script_bodies(recorded(call, places, -call.inherited, interrupted, self._hooks))


def _git_hooks(top: str) -> Sequence[GitHook]:
    from rematch_git.store.hooks.hook_checks import git_hooks

    return git_hooks(top)


def _is_waiting(tasks: object) -> bool:
    """Whether Claude Code only pauses until a background task wakes it. A server never does that."""
    return isinstance(tasks, list) and any(
        task.get("status", "running") in ("running", "pending")
        and not _ENDLESS.search(str(task.get("command")))
        for task in tasks
        if isinstance(task, dict)
    )


def subagent_number(agent: str) -> int:
    """A thread number for a subagent that the hook knows only by the host's id."""
    return zlib.crc32(agent.encode(errors="replace")) + 1


def _notes(lines: list[bytes]) -> list[_Note]:
    notes = []
    for line in lines:
        with suppress(msgspec.DecodeError):
            notes.append(msgspec.json.decode(line, type=_Note))
    return notes
