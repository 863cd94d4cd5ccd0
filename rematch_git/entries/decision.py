"""A decision: one immutable step in an entry's life."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from rematch_git.entries.counters import Counters
from rematch_git.expectations.forms import Expectation
from rematch_git.sessions.predicate import Trigger


class Status(StrEnum):
    """An entry's status. If clones have recorded different ones, the later member in this list wins."""

    PROVISIONAL = "provisional"
    DORMANT = "dormant"
    KEPT = "kept"
    RETIRED = "retired"

    @property
    def strength(self) -> int:
        return list(Status).index(self)

    @property
    def archived(self) -> bool:
        return self in (Status.DORMANT, Status.RETIRED)


@dataclass(frozen=True, slots=True)
class Stratum:
    """Counts of the past sessions of one length that an entry would have matched, but that did not
    have it.
    """

    inputs: int
    sessions: int
    recurrence: int
    harm: int


@dataclass(frozen=True, slots=True)
class Decision:
    entry: str
    status: Status
    text: str
    because: str
    version: str
    round: int
    at: datetime
    by: str  # the name of a decision rule, or else "user" or "reflection"
    counters: Counters = field(default_factory=Counters)
    rows: tuple[str, ...] = ()
    # An admission also stores what is needed to count this version, since the entry's file may be edited
    # later.
    trigger: Trigger = field(default_factory=Trigger)
    redirect_class: str | None = None
    cues: tuple[str, ...] = ()
    baseline: frozenset[str] = frozenset()
    without: tuple[Stratum, ...] = ()
    expect: Expectation | None = None

    @property
    def trial(self) -> str:
        return trial_key(self.entry, self.version, self.round)

    @property
    def verb(self) -> str:
        if self.status is Status.PROVISIONAL:
            return "admit" if self.round == 1 else "revive"
        return {Status.KEPT: "keep", Status.RETIRED: "retire", Status.DORMANT: "shelve"}[self.status]


def trial_key(entry_id: str, version: str, round_number: int) -> str:
    """Return the key under which counters are filed. It is also the marker that the agent is given."""
    return f"{entry_id}@{version}" + (f".{round_number}" if round_number > 1 else "")
