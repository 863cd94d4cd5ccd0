"""Leaving out the part of a session that was spent on the `/rematch` skill.

There the agent studies the rules and their breaches, so neither that part nor any later one shows how it
normally behaves. The work that came before still counts.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rematch_git.sessions.session import Call, Event, Input, Interrupt, Reply, Session
from rematch_git.sessions.shell import base_name, commands_in
from rematch_git.sessions.tool_calls import in_time_order

_TYPED = re.compile(r"[/$](?:skill:)?rematch(?:\s|$)")
_SKILL_FILE = re.compile(r"(?:^skill://|[/\\]skills[/\\])rematch[/\\]SKILL\.md$")
_PROGRAMS = ("rematch", "rematch-git", "rematch_git")
_SUBCOMMANDS = ("expect", "trim")  # those that the skill runs and ordinary work does not


def before_the_skill(session: Session) -> Session:
    """Return the session up to the turn in which the skill was called, or else the same object."""
    if not any(map(_uses_the_skill, session.events)):
        return session
    events = in_time_order(session.events)
    first_use = next(at for at, event in enumerate(events) if _uses_the_skill(event))
    kept = set(map(id, events[: _start_of_last_turn(events[: first_use + 1])]))
    return replace(session, events=tuple(event for event in session.events if id(event) in kept))


def _uses_the_skill(event: Event) -> bool:
    if type(event) is Input:
        return bool(_TYPED.match(event.text))
    if type(event) is not Call:
        return False
    if any(map(_SKILL_FILE.search, event.read)):
        return True
    if "rematch" in event.command:
        return any(
            base_name(program) in _PROGRAMS and subcommand in _SUBCOMMANDS
            for command in commands_in(event.command, event.powershell) or ()
            for program, subcommand in pairwise(command.words)
        )
    return False


def _start_of_last_turn(events: Sequence[Event]) -> int:
    """A bare slash command is not always recorded as an input, so this also looks for a turn's end."""
    start, has_ended = 0, False
    for at, event in enumerate(events):
        if event.subagent:
            continue
        if isinstance(event, Input) or (isinstance(event, Reply) and has_ended):
            start = at
        if isinstance(event, Input | Call | Reply | Interrupt):
            has_ended = isinstance(event, Reply | Interrupt)  # a reply ends the turn unless a call follows it
    return start
