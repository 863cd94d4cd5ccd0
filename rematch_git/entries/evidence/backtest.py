"""Simulates how each decision rule would treat a useless entry and a perfect one, in the user's
own sessions.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from rematch_git.entries.deciding.decision_rules import RULES, TABLE
from rematch_git.entries.deciding.weighing import TRIAL_SESSIONS
from rematch_git.entries.evidence.history import SessionSample
from rematch_git.entries.evidence.simulation import Endings, Fork, live
from rematch_git.entries.policy import Policy

FEWEST_SESSIONS = 10
MATCH_SHARE = 0.25  # of the sessions, for an imaginary entry
SLOWEST = 1.0  # matches a week; a rarer entry would just be shelved, under any decision rule
TRIALS = 500
_QUICK_TRIALS = 100


@dataclass(frozen=True, slots=True)
class Ground:
    """The sessions from which a simulation draws, and how often the entry matches one."""

    samples: tuple[SessionSample, ...]
    past_matches: int  # how many matching past sessions the entry has at admission
    matches_per_week: float
    unspoken: bool = False  # a recurrence is a broken expectation, so it adds no input to the session

    @classmethod
    def imagined(cls, samples: Sequence[SessionSample], times: Iterable[datetime]) -> "Ground":
        """Make the ground for an imaginary entry that matches `MATCH_SHARE` of all sessions."""
        matches = len(samples) * MATCH_SHARE
        return cls(tuple(samples), round(matches), max(matches / _weeks(times), SLOWEST))

    @classmethod
    def matched(
        cls, samples: Sequence[SessionSample], times: Iterable[datetime], unspoken: bool = False
    ) -> "Ground":
        """Make the ground for a real entry.

        `samples` are the sessions that it matched, out of those at `times`.
        """
        return cls(tuple(samples), len(samples), len(samples) / _weeks(times), unspoken)

    def turned(self, sample: SessionSample, recurrence: bool) -> SessionSample:
        """Return the session with its recurrence added or removed. Its harm is left as it was."""
        more = 0 if self.unspoken else recurrence - sample.recurrence
        return SessionSample(max(sample.inputs + more, 1), recurrence, sample.harm)

    @property
    def harm(self) -> int:
        return sum(sample.harm for sample in self.samples)

    @property
    def recurrence(self) -> int:
        return sum(sample.recurrence for sample in self.samples)


@dataclass(frozen=True, slots=True)
class Forecast:
    rule: str
    entry: str  # "useless" or "perfect"
    endings: Endings


def forecasts(
    ground: Ground, policy: Policy, trials: int = TRIALS, seed: int = 0, recurrence: float | None = None
) -> list[Forecast]:
    """Simulate both entries under each rule.

    If `recurrence` is given, the mistake is assumed to happen in that share of sessions, instead of where the
    user really corrected the agent.
    """
    return [
        Forecast(rule, entry, _endings(ground, replace(policy, rule=rule), perfect, trials, seed, recurrence))
        for rule in RULES
        for entry, perfect in (("useless", False), ("perfect", True))
    ]


def table_retires_most(ground: Ground, policy: Policy) -> bool:
    """Whether everyday interrupts and errors alone would make the decision table retire most
    perfect entries.
    """
    if len(ground.samples) < FEWEST_SESSIONS or not ground.harm:
        return False
    return _endings(ground, replace(policy, rule=TABLE.name), True, _QUICK_TRIALS, 0, None).retired > 0.5


def _endings(
    ground: Ground, policy: Policy, perfect: bool, trials: int, seed: int, recurrence: float | None
) -> Endings:
    # Every rule and entry uses the same seed, so all of them are tried on the same sessions.
    random = Random(seed)
    samples, weights = list(ground.samples), None
    if recurrence is not None:
        clean = [ground.turned(sample, False) for sample in samples]
        samples = [sample for each in clean for sample in (each, ground.turned(each, True))]
        weights = [1 - recurrence, recurrence] * len(clean)
    forks = [Fork(ground.turned(sample, False) if perfect else sample, sample) for sample in samples]
    spacing = timedelta(weeks=1) / ground.matches_per_week
    lives = []
    for trial in range(trials):
        drawn = random.choices(forks, weights, k=ground.past_matches + TRIAL_SESSIONS)
        history = [fork.without for fork in drawn[TRIAL_SESSIONS:]]
        lives.append(live(policy, history, drawn[:TRIAL_SESSIONS], spacing, f"{seed}-{trial}"))
    return Endings.of(lives, TRIAL_SESSIONS)


def _weeks(times: Iterable[datetime]) -> int:
    """Count the weeks that have a session, so that holidays do not lower the matches per week."""
    return len({time.isocalendar()[:2] for time in times}) or 1
