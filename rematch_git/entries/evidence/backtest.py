"""How the rules would treat a useless entry and a perfect one, in sessions drawn from a user's own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

from rematch_git.entries.deciding.decision_rules import RULES, TABLE
from rematch_git.entries.evidence.history import SessionSample
from rematch_git.entries.evidence.simulation import Endings, Fork, live
from rematch_git.entries.evidence.weighing import TRIAL_SESSIONS
from rematch_git.entries.policy import Policy

FEWEST_SESSIONS = 10
MATCH_SHARE = 0.25  # of the sessions, for an imaginary entry
SLOWEST = 1.0  # matches a week; an imaginary entry that lapsed for being rare would show nothing of a rule
TRIALS = 500
_QUICK_TRIALS = 100


@dataclass(frozen=True, slots=True)
class Ground:
    """The sessions that an entry would meet."""

    samples: tuple[SessionSample, ...]
    past_matches: int  # the size of the without-arm at admission
    matches_per_week: float
    unspoken: bool = False  # a recurrence is a broken expectation, and so is none of the inputs

    @classmethod
    def imagined(cls, samples: Sequence[SessionSample], times: Iterable[datetime]) -> "Ground":
        """For an entry that matches a share of all the sessions."""
        matches = len(samples) * MATCH_SHARE
        return cls(tuple(samples), round(matches), max(matches / _weeks(times), SLOWEST))

    @classmethod
    def matched(
        cls, samples: Sequence[SessionSample], times: Iterable[datetime], unspoken: bool = False
    ) -> "Ground":
        """`samples` are what a real predicate matched among the sessions at `times`."""
        return cls(tuple(samples), len(samples), len(samples) / _weeks(times), unspoken)

    def turned(self, sample: SessionSample, recurrence: bool) -> SessionSample:
        """The session with its recurrence or without. Its harm had other causes."""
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
    """`recurrence` supposes a mistake made in that share of sessions, in place of the real redirects."""
    return [
        Forecast(rule, entry, _endings(ground, replace(policy, rule=rule), perfect, trials, seed, recurrence))
        for rule in RULES
        for entry, perfect in (("useless", False), ("perfect", True))
    ]


def table_retires_most(ground: Ground, policy: Policy) -> bool:
    """Whether background harm alone would have the table retire most perfect entries."""
    if len(ground.samples) < FEWEST_SESSIONS or not ground.harm:
        return False
    return _endings(ground, replace(policy, rule=TABLE.name), True, _QUICK_TRIALS, 0, None).retired > 0.5


def _endings(
    ground: Ground, policy: Policy, perfect: bool, trials: int, seed: int, recurrence: float | None
) -> Endings:
    # One seed gives every rule and entry the same sessions, so the rows differ only by what they name.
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
    """Weeks without any session do not slow the pace."""
    return len({time.isocalendar()[:2] for time in times}) or 1
