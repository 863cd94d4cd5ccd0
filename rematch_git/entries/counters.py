"""What a session did to an entry, and the three counters that sum it up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import IntFlag

COUNTERS_EXPLAINED = (
    "Matched counts the sessions in which the agent had the entry and it applied. Recurrence counts those in "
    "which the mistake happened anyway (`rematch audit` calls this broken). Harm counts those in which the "
    "agent got stuck on new errors, or you interrupted it or disabled the entry."
)


class Flag(IntFlag):
    """Facts about one entry in one session. RECURRENCE and HARM are set whether or not it matched."""

    LOADED = 1
    HIT = 2
    RECURRENCE = 4
    HARM = 8
    DISABLED = 16
    WITHHELD = 32
    EXPORTED = 64  # the agent had the lesson through an exported file
    MOTIVATING = 128  # the entry was written because of this session
    GUARDED = 256
    OPENED = 512
    BROKEN = 1024  # the agent broke the entry's expectation, which is a recurrence too

    MATCHED = LOADED | HIT


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one session showed about one entry."""

    session: str
    at: datetime
    flags: Flag
    branch: str = ""
    family: str = ""
    inputs: int = 1
    days_old: float | None = None  # the trial's age in days, if it differs from the time since admission

    @property
    def matched(self) -> bool:
        return Flag.MATCHED in self.flags


@dataclass(frozen=True, slots=True)
class Counters:
    matched: int = 0
    recurrence: int = 0
    harm: int = 0

    def __add__(self, other: "Counters") -> "Counters":
        return Counters(
            self.matched + other.matched, self.recurrence + other.recurrence, self.harm + other.harm
        )

    def __str__(self) -> str:
        return f"matched {self.matched}, recurrence {self.recurrence}, harm {self.harm}"


class Tally(Counter[int]):
    """How many sessions had each combination of flags."""

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Tally":
        return cls(int(outcome.flags) for outcome in outcomes)

    def having(self, flags: int, without: int = 0) -> int:
        wanted, unwanted = int(flags), int(without)
        return sum(n for seen, n in self.items() if seen & wanted == wanted and not seen & unwanted)

    @property
    def counters(self) -> Counters:
        return Counters(
            matched=self.having(Flag.MATCHED),
            recurrence=self.having(Flag.MATCHED | Flag.RECURRENCE),
            harm=self.having(Flag.MATCHED | Flag.HARM),
        )

    @property
    def missed(self) -> int:
        """Count the sessions in which the entry's mistake happened although its trigger did not match."""
        return self.having(Flag.RECURRENCE, without=Flag.HIT)
