"""What `rule: checked` and `rule: compare` share: a trial's evidence so far, and when it is clear."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from rematch_git.base.statistics import Gap
from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.deciding.arms import BANDS, Comparison, is_control, is_with
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial

TRIAL_SESSIONS = 40
WATCHED_MATCHES = 100  # a kept entry is judged on this many latest matches, so new harm shows
CONTROLS = 4  # the fewest that a comparison can rest on
EVENTS = 4  # the fewest harms or recurrences that can be evidence against an entry

Ruling = tuple[Status, str]  # what the entry becomes, and why


@dataclass(frozen=True, slots=True)
class Bar:
    """A threshold for evidence. A gap passes when it exceeds `margin` by `errors` standard errors."""

    errors: float
    margin: float = 0

    def rose(self, gap: Gap | None) -> bool:
        return gap is not None and gap.difference >= self.margin + self.errors * gap.error

    def fell(self, gap: Gap | None) -> bool:
        return gap is not None and -gap.difference >= self.margin + self.errors * gap.error


class Weighing:
    """A trial's sessions with the entry and its controls. Sessions are added in time order."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.watching = trial.recorded is Status.KEPT
        self.comparison = Comparison(trial.history)
        self._past = sum(stratum.sessions for stratum in trial.history)
        self.matches: deque[Outcome] = deque()
        self.withheld: list[Outcome] = []
        self.disables: list[Outcome] = []
        self.clean = self.harms = self.recurrences = 0  # among `matches`

    @property
    def has_controls(self) -> bool:
        return self._past + len(self.withheld) >= CONTROLS

    def add(self, outcome: Outcome) -> None:
        if Flag.DISABLED in outcome.flags and outcome.matched:
            self.disables.append(outcome)
        if is_with(outcome):
            self.matches.append(outcome)
            self._count_match(outcome, 1)
            if self.watching and len(self.matches) > WATCHED_MATCHES:
                self._count_match(self.matches.popleft(), -1)
        elif is_control(outcome):
            self.withheld.append(outcome)
            self.comparison.add(outcome)

    def _count_match(self, outcome: Outcome, sessions: int) -> None:
        self.comparison.add(outcome, sessions)
        harmed, recurred = Flag.HARM in outcome.flags, Flag.RECURRENCE in outcome.flags
        self.harms += sessions if harmed else 0
        self.recurrences += sessions if recurred else 0
        self.clean += 0 if harmed or recurred else sessions

    def finding(self) -> Ruling | None:
        """Return the entry's new status and the reason, or None if the sessions so far change nothing."""
        raise NotImplementedError

    def after(self, outcomes: Iterable[Outcome]) -> Self:
        for outcome in outcomes:
            self.add(outcome)
        return self


def matches_until(status: Status, flags: Flag, so_far: Callable[[], Weighing], at: datetime) -> int | None:
    """Return how many more matches with these flags would lead to `status` at the least, or None if none
    would.

    Each band of session length is tried, since the controls make some lengths more telling than others.
    """
    runs = []
    for inputs in BANDS:
        weighing = so_far()
        for run in range(1, WATCHED_MATCHES + 1):
            weighing.add(Outcome("", at, Flag.MATCHED | flags, inputs=inputs + 1))
            if finding := weighing.finding():
                runs += [run] if finding[0] is status else []
                break
    return min(runs, default=None)


def more(count: int, noun: str) -> str:
    """Word a count, as in "1 more disable" or "3 more clean matches"."""
    return f"{count} more {noun}" + ("" if count == 1 else "es" if noun.endswith("ch") else "s")
