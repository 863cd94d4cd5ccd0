"""The page's charts, and where their marks go.

Places are percentages of the plot, so a chart fits any width while its text keeps its size.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from math import ceil

WEEKS_DRAWN = 104
_LEAST_WEEKS = 6
_LEAST_TOP = 4
_TICKS = 6
_FLAG_ROOM = 7
_WEEK = timedelta(weeks=1)


@dataclass(frozen=True, slots=True)
class Share:
    part: int
    whole: int


@dataclass(frozen=True, slots=True)
class Interval:
    """A difference between two shares, from -1 to 1. Below zero is drawn as good."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Bars:
    """A titled group of horizontal bars, each with its name."""

    title: str
    bars: Sequence[tuple[str, Share]]


@dataclass(frozen=True, slots=True)
class Amounts:
    """The parts of a whole, as a bar each, the largest first."""

    unit: str
    parts: Sequence[tuple[str, int]]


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
    share: Share
    x: float
    width: float
    whole_height: float
    part_height: float


@dataclass(frozen=True, slots=True)
class ChartFlag:
    """A numbered flag above a chart. Events that are close together share one."""

    places: Sequence[float]
    label: str


@dataclass(frozen=True, slots=True)
class Legend:
    whole: str
    part: str
    flag: str = ""


@dataclass(frozen=True, slots=True)
class Weekly:
    """A column for each week, with a part of it coloured."""

    legend: Legend
    axis: Axis
    top: int
    columns: Sequence[Column]
    flags: Sequence[ChartFlag]
    undrawn: int  # weeks outside the axis

    @property
    def labelled(self) -> bool:
        """Whether each column has room for its percentage."""
        return self.axis.weeks <= 26


@dataclass(frozen=True, slots=True)
class TimelineStage:
    name: str
    x: float
    width: float
    label: str


@dataclass(frozen=True, slots=True)
class Timeline:
    """A band that changes colour from stage to stage, under small weekly columns."""

    name: str
    detail: str
    stages: Sequence[TimelineStage]
    columns: Sequence[Column]


@dataclass(frozen=True, slots=True)
class Timelines:
    legend: Legend
    axis: Axis
    tones: Mapping[str, str]  # the colour of each stage: good, bad, open or quiet
    rows: Sequence[Timeline]


def weekly(
    legend: Legend, shares: Mapping[date, Share], axis: Axis, events: Sequence[tuple[datetime, str]] = ()
) -> Weekly:
    """`shares` has a Monday for each key, and `events` become flags."""
    used = {monday: share for monday, share in shares.items() if share.whole}
    drawn = {monday: share for monday, share in used.items() if axis.holds(monday)}
    top = _round_top(max((share.whole for share in drawn.values()), default=1))
    return Weekly(legend, axis, top, _columns(drawn, axis, top), _flags(events, axis), len(used) - len(drawn))


def timeline(
    name: str,
    detail: str,
    steps: Sequence[tuple[datetime, str, str]],
    end: datetime,
    shares: Mapping[date, Share],
    axis: Axis,
) -> Timeline:
    """Each step gives the start, the name and the tooltip of a stage."""
    places = [min(max(axis.place(at), 0), 99.5) for at in (*(step[0] for step in steps), end)]
    stages = [
        TimelineStage(stage, x, max(until - x, 0.5), label)
        for (_, stage, label), x, until in zip(steps, places, places[1:], strict=False)
    ]
    top = max([_LEAST_TOP, *(share.whole for share in shares.values())])
    return Timeline(name, detail, stages, _columns(shares, axis, top))


def _flags(events: Sequence[tuple[datetime, str]], axis: Axis) -> list[ChartFlag]:
    flags: list[ChartFlag] = []
    for x, label in sorted((axis.place(at), label) for at, label in events if axis.holds(at)):
        if flags and x - flags[-1].places[0] < _FLAG_ROOM:
            flags[-1] = ChartFlag([*flags[-1].places, x], f"{flags[-1].label}; {label}")
        else:
            flags.append(ChartFlag([x], label))
    return flags


def _columns(shares: Mapping[date, Share], axis: Axis, top: int) -> list[Column]:
    return [
        Column(
            monday,
            share,
            x=axis.place(monday) + axis.step * 0.12,
            width=axis.step * 0.76,
            whole_height=100 * share.whole / top,
            part_height=100 * share.part / top,
        )
        for monday, share in sorted(shares.items())
        if share.whole and axis.holds(monday)
    ]


def _round_top(most: int) -> int:
    """A round number that is at least `most`, and whose half is whole."""
    unit: int = 10 ** (len(str(most)) - 1)
    steps = (2, 4, 6, 8, 10) if unit == 1 else (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)
    return next(round(step * unit) for step in steps if step * unit >= most)


def _monday(one: date) -> date:
    return one - timedelta(days=one.weekday())
