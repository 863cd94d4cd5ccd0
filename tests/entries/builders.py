"""Small values for the tests of the pure core."""

from datetime import UTC, datetime, timedelta

from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.sessions.digest import Digest, LabelledInput

START = datetime(2026, 3, 2, 12, tzinfo=UTC)
SECOND = 1 / 86_400  # in days

LETTERS = {
    "c": Flag.MATCHED,  # clean
    "r": Flag.MATCHED | Flag.RECURRENCE,
    "h": Flag.MATCHED | Flag.HARM,
    "b": Flag.MATCHED | Flag.RECURRENCE | Flag.HARM,  # both
    "d": Flag.MATCHED | Flag.HARM | Flag.DISABLED,
    "w": Flag.HIT | Flag.WITHHELD,
    "R": Flag.HIT | Flag.WITHHELD | Flag.RECURRENCE,
    "H": Flag.HIT | Flag.WITHHELD | Flag.HARM,
    "p": Flag.HIT,  # the predicate hit, but the entry was not loaded
    ".": Flag.LOADED,  # the predicate missed
}


def day(number):
    return START + timedelta(seconds=round(number * 86_400))


def outcomes(letters, first_day=0, **fields):
    """A session for each of LETTERS, a minute apart from `first_day` on."""
    times = (day(first_day) + timedelta(minutes=index) for index in range(len(letters)))
    return [Outcome(at.isoformat(), at, LETTERS[x], **fields) for at, x in zip(times, letters, strict=True)]


def decision(entry, status=Status.PROVISIONAL, at=START, round=1, **fields):
    frozen = {"trigger": entry.trigger, "redirect_class": entry.redirect_class, "cues": entry.cues}
    return Decision(entry.id, status, entry.text, "", entry.version, round, at, "user", **frozen, **fields)


def library(*held, at=START):
    """Each of `held` is an entry on trial, or an entry with its status. All were admitted `at`."""
    pairs = [item if isinstance(item, tuple) else (item, Status.PROVISIONAL) for item in held]
    decisions = [decision(entry, s, at) for entry, status in pairs for s in (Status.PROVISIONAL, status)]
    return Library([entry for entry, _ in pairs], decisions)


def trial(status=Status.PROVISIONAL, without=(), **fields):
    entry = Entry("use-pnpm", "Install packages with pnpm.", **fields)
    later = [] if status is Status.PROVISIONAL else [decision(entry, status)]
    return Library([entry], [decision(entry, without=tuple(without)), *later])[entry.id]


def digest(*inputs, session="s1", at=START, branch="main", **fields):
    said = tuple(LabelledInput(item) if isinstance(item, str) else item for item in inputs)
    return Digest(
        session=session,
        id=session,
        host="pi",
        source="",
        at=at,
        branch=branch,
        events=2 * len(said),
        family="claude",
        models=("claude-sonnet-4-5",),
        tokens=100,
        turns=len(said),
        inputs=said,
        **fields,
    )
