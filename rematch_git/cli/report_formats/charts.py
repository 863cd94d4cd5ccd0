"""Where the marks of the page's charts go.

Places are percentages of the plot, so a chart fits any width while its text keeps its size.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from math import ceil

from rematch_git.core.decision import Status
from rematch_git.core.report.comparison import WithAndWithout, recurrence_with
from rematch_git.core.statistics import Rate
from rematch_git.core.times import day

WEEKS_DRAWN = 104
_LEAST_WEEKS = 6
_LEAST_TOP = 4
_TICKS = 6
_FLAG_ROOM = 7
_WEEK = timedelta(weeks=1)


@dataclass(frozen=True, slots=True)
class Axis:
    """Whole weeks, from a Monday."""

    start: date
    weeks: int

    @classmethod
    def over(cls, days: Sequence[date], today: date) -> "Axis":
        # One session with a wrong clock must not push all the others off the chart.
        last = _monday(max([one for one in days if one <= today] or days))
        weeks = min(WEEKS_DRAWN, (last - _monday(min(days))) // _WEEK + 1)
        return cls(last - (weeks - 1) * _WEEK, max(weeks, _LEAST_WEEKS))

    @property
    def step(self) -> float:
        return 100 / self.weeks

    @property
    def ticks(self) -> list[tuple[float, date]]:
        every = ceil(self.weeks / _TICKS)
        return [
            (week * self.step, self.start + week * _WEEK) for week in range(0, self.weeks - every + 1, every)
        ]

    def place(self, moment: datetime | date) -> float:
        at = moment if isinstance(moment, datetime) else datetime.combine(moment, time(), UTC)
        return (at - datetime.combine(self.start, time(), UTC)) / _WEEK * self.step

    def holds(self, moment: datetime | date) -> bool:
        return 0 <= round(self.place(moment), 6) < 100


@dataclass(frozen=True, slots=True)
class Column:
    monday: date
    rate: Rate
    x: float
    width: float
    whole: float  # the height of all its sessions
    part: float  # of those that it counts


@dataclass(frozen=True, slots=True)
class Mark:
    """Admissions that are too close together for a numbered flag each."""

    places: Sequence[float]
    label: str


@dataclass(frozen=True, slots=True)
class Weekly:
    axis: Axis
    top: int
    columns: Sequence[Column]
    admissions: Sequence[Mark]
    undrawn: int  # weeks outside the axis

    @property
    def labelled(self) -> bool:
        """Whether each column has room for its share."""
        return self.axis.weeks <= 26


@dataclass(frozen=True, slots=True)
class Stage:
    status: str
    x: float
    width: float
    label: str


@dataclass(frozen=True, slots=True)
class Life:
    trial: WithAndWithout
    stages: Sequence[Stage]
    columns: Sequence[Column]


def weekly(rates: Mapping[date, Rate], axis: Axis, trials: Iterable[WithAndWithout]) -> Weekly:
    drawn = {monday: rate for monday, rate in rates.items() if rate.sessions and axis.holds(monday)}
    top = _round_top(max((rate.sessions for rate in drawn.values()), default=1))
    undrawn = sum(bool(rate.sessions) for rate in rates.values()) - len(drawn)
    return Weekly(axis, top, _columns(drawn, axis, top), _marks(trials, axis), undrawn)


def lives(trials: Sequence[WithAndWithout], axis: Axis, now: datetime) -> list[Life]:
    """A row for each trial, the oldest first."""
    ordered = sorted(trials, key=lambda trial: trial.admission.at)
    found = []
    for place, trial in enumerate(ordered):
        by_week = trial.tallies.by_week.items()
        weeks = {date.fromisoformat(monday): recurrence_with(tally) for monday, tally in by_week}
        top = max([_LEAST_TOP, *(rate.sessions for rate in weeks.values())])
        later = (t.admission.at for t in ordered[place + 1 :] if t.admission.entry == trial.admission.entry)
        end = now if trial.status else next(later, now)
        found.append(Life(trial, _stages(trial, axis, end), _columns(weeks, axis, top)))
    return found


def _marks(trials: Iterable[WithAndWithout], axis: Axis) -> list[Mark]:
    by_day: dict[str, list[WithAndWithout]] = {}
    for trial in sorted(trials, key=lambda trial: trial.admission.at):
        if not trial.builtin and axis.holds(trial.admission.at):
            by_day.setdefault(day(trial.admission.at), []).append(trial)
    marks: list[Mark] = []
    for when, admitted in by_day.items():
        x, label = axis.place(admitted[0].admission.at), f"{when}: {', '.join(t.name for t in admitted)}"
        if marks and x - marks[-1].places[0] < _FLAG_ROOM:
            marks[-1] = Mark([*marks[-1].places, x], f"{marks[-1].label}; {label}")
        else:
            marks.append(Mark([x], label))
    return marks


def _stages(trial: WithAndWithout, axis: Axis, end: datetime) -> list[Stage]:
    # A weaker decision from another clone changes no status, so it is no stage.
    steps = [(trial.admission.at, trial.admission.status, trial.admission.because)]
    for decision in trial.decisions[1:]:
        if decision.status.strength > steps[-1][1].strength:
            steps.append((decision.at, decision.status, decision.because))
    if trial.replaced:
        steps.append(
            (max(trial.replaced.at, steps[-1][0]), Status.DORMANT, f"replaced by {trial.replaced.entry}")
        )
    places = [min(max(axis.place(at), 0), 99.5) for at in (*(step[0] for step in steps), end)]
    return [
        Stage(status.value, x, max(until - x, 0.5), f"{day(at)}: {status}, {because}")
        for (at, status, because), x, until in zip(steps, places, places[1:], strict=False)
    ]


def _columns(rates: Mapping[date, Rate], axis: Axis, top: int) -> list[Column]:
    step = axis.step
    return [
        Column(
            monday,
            rate,
            axis.place(monday) + step * 0.12,
            step * 0.76,
            100 * rate.sessions / top,
            100 * rate.count / top,
        )
        for monday, rate in sorted(rates.items())
        if rate.sessions and axis.holds(monday)
    ]


def _round_top(most: int) -> int:
    """A round number that is at least `most`, and whose half is whole."""
    unit: int = 10 ** (len(str(most)) - 1)
    steps = (2, 4, 6, 8, 10) if unit == 1 else (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)
    return next(round(step * unit) for step in steps if step * unit >= most)


def _monday(one: date) -> date:
    return one - timedelta(days=one.weekday())
