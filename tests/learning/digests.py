"""Digests of short sessions, labelled by the real classifier."""

from datetime import UTC, datetime, timedelta

from rematch_git.sessions.recording import digest_of
from rematch_git.sessions.session import Call, Ending, Input, Reply, Session

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
TASK = "Install the date package as a dependency."
CORRECTION = "No, don't use npm here. Use pnpm instead."


def ran(command):
    return Call("bash", Ending.OK, command=command)


def failed(command, message):
    return Call("bash", Ending.ERROR, command=command, message=message)


def edited(path, written=""):
    return Call("edit", Ending.OK, changed=(path,), added=(written,))


def digest(number, *steps, model="claude-sonnet-4-5", branch="main", at=None):
    """A string is a human input, which the agent answers; anything else is an event."""
    events = []
    for step in steps:
        events += [Input(step), Reply(model, 100, "Done.")] if isinstance(step, str) else [step]
    session = Session("pi", f"session-{number}", "/shop", tuple(events))
    return digest_of(
        session, f"/gone/{number}.jsonl", ["/shop"], branch, at or START + timedelta(minutes=number)
    )
