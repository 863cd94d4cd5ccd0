"""A mistake that agents made in several sessions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from rematch_git.entries.entry import Entry


@dataclass(frozen=True, slots=True)
class RuleAbout:
    """A rule that names what fails, or that already warns of it."""

    id: str
    source: str
    line: int
    text: str
    role: Literal["causes", "warns"]
    is_in_skill: bool = False  # or in a command or a subagent, none of which the audit measures
    fault: str = "names what fails"  # how it causes the mistake
    told: int | None = None  # the sessions that had the rule when they made the mistake, if that was measured


@dataclass(frozen=True, slots=True)
class Mistake:
    command: str  # one occurrence, masked like the error
    error: str
    sessions: int
    attempts: int  # the sessions that tried that kind of call
    next: str | None  # what worked
    last: datetime
    session: str  # the last one that made it
    stopped: bool  # it seems to have stopped by itself
    lesson: Entry  # the draft of an entry against it, whose id is also the mistake's
    rule: RuleAbout | None = None
    answer: Literal["accepted", "declined"] | None = None  # what the user said to its proposal
    entry: str | None = None  # the entry that was accepted against it

    @property
    def id(self) -> str:
        return self.lesson.id
