"""Compares the sessions that had an entry with sessions of similar length that did not.

A session is *without* an entry if it lacked it for any reason. It is a *control* only if it came before the
entry, or chance withheld the entry from it. Reports count the first kind, and decisions the second.
"""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from rematch_git.base.statistics import Gap, Table, stratified_gap
from rematch_git.entries.counters import Counters, Flag, Outcome, Tally
from rematch_git.entries.decision import Stratum

# Sessions are grouped into bands by their number of human inputs, and compared only within a band. Each
# number here starts a band.
BANDS = (0, 3, 6, 12)
SESSIONS_IN_ARM = 4  # with fewer on either side, a report compares nothing

NOT_WITHOUT = Flag.LOADED | Flag.EXPORTED | Flag.MOTIVATING

# These are plain integers for speed: every outcome of a kept entry is tested again after each session.
_WITH = int(Flag.MATCHED)
_WITH_MASK = int(Flag.MATCHED | Flag.MOTIVATING)
_WITHHELD = int(Flag.HIT | Flag.WITHHELD)
_WITHHELD_MASK = _WITHHELD | int(NOT_WITHOUT)


def is_with(outcome: Outcome) -> bool:
    return int(outcome.flags) & _WITH_MASK == _WITH


def is_control(outcome: Outcome) -> bool:
    return int(outcome.flags) & _WITHHELD_MASK == _WITHHELD


def count_controls(history: Iterable[Stratum], live: Tally) -> int:
    return sum(stratum.sessions for stratum in history) + live.having(_WITHHELD, NOT_WITHOUT)


@dataclass(frozen=True, slots=True)
class Arms:
    """Counts of the matching sessions with and without an entry.

    In each, `matched` is the number of sessions.
    """

    with_entry: Counters
    history: Counters
    withheld: Counters
    others: Counters  # sessions without the entry that do not qualify as controls

    @property
    def controls(self) -> Counters:
        return self.history + self.withheld

    @property
    def rates(self) -> str:
        """Describe recurrence and harm with and without the entry.

        `str` also says where the controls came from.
        """
        given, controls = self.with_entry, self.controls
        return (
            f"recurrence in {given.recurrence} of {given.matched} sessions with the entry and "
            f"{controls.recurrence} of {controls.matched} without; "
            f"harm in {given.harm} of {given.matched} and {controls.harm} of {controls.matched}"
        )

    def __str__(self) -> str:
        with_entry, controls = self.with_entry, self.controls
        line = (
            f"recurrence in {with_entry.recurrence} of {with_entry.matched} sessions with the entry and "
            f"{controls.recurrence} of {controls.matched} controls; harm in {with_entry.harm} of "
            f"{with_entry.matched} and {controls.harm} of {controls.matched} "
            f"(controls: {self.history.matched} past, {self.withheld.matched} withheld)"
        )
        if not self.others.matched:
            return line
        without = controls + self.others
        return (
            f"{line}. `rematch report` has recurrence in {without.recurrence} of {without.matched} "
            f"without, because it adds {self.others.matched} that lacked the entry for another reason "
            "than being withheld"
        )


class Rates:
    """How often recurrence, or harm, occurred with and without an entry, for each band of session length."""

    def __init__(self) -> None:
        # Each band has four counts: clean and bad sessions without the entry, then clean and bad sessions
        # with it.
        self._bands = [[0, 0, 0, 0] for _ in BANDS]

    def add(self, with_entry: bool, inputs: int, showed: bool, sessions: int = 1) -> None:
        # A correction is itself an input, and so is the prompt after an interrupt. That input is not counted.
        # Otherwise bad sessions would move to a longer band, which would hide the effect that we want to
        # measure.
        band = bisect_right(BANDS, max(inputs - showed, 0)) - 1
        self._bands[band][2 * with_entry + showed] += sessions

    def gap(self) -> Gap | None:
        return stratified_gap(self.tables())

    def tables(self) -> list[Table]:
        return [(band[3], band[2], band[1], band[0]) for band in self._bands]

    def joined_tables(self) -> list[Table]:
        """Like `tables`, but the matches of a band without controls join the nearest band with some."""
        tables = self.tables()
        joined = {at: [0, 0, *table[2:]] for at, table in enumerate(tables) if any(table[2:])}
        for at, (bad, good, _, _) in enumerate(tables if joined else ()):
            nearest = joined[min(joined, key=lambda other: abs(other - at))]
            nearest[0] += bad
            nearest[1] += good
        return [(a, b, c, d) for a, b, c, d in joined.values()]


class Comparison:
    """Recurrence and harm with and without an entry.

    It starts from the past sessions stored in the admission.
    """

    def __init__(self, history: Iterable[Stratum]) -> None:
        self.recurrence, self.harm = Rates(), Rates()
        for stratum in history:
            for rates, showed in ((self.recurrence, stratum.recurrence), (self.harm, stratum.harm)):
                showed = min(showed, stratum.sessions)  # a decision file can be edited by hand
                rates.add(False, stratum.inputs, True, showed)
                rates.add(False, stratum.inputs, False, stratum.sessions - showed)

    def add(self, outcome: Outcome, sessions: int = 1) -> None:
        """Add a session that had the entry or is a control. Pass `sessions=-1` to take it out again."""
        loaded = Flag.LOADED in outcome.flags
        self.recurrence.add(loaded, outcome.inputs, Flag.RECURRENCE in outcome.flags, sessions)
        self.harm.add(loaded, outcome.inputs, Flag.HARM in outcome.flags, sessions)


def count_arms(history: Iterable[Stratum], outcomes: Iterable[Outcome]) -> Arms:
    past, live = list(history), list(outcomes)
    return Arms(
        with_entry=_counted(list(filter(is_with, live))),
        history=Counters(
            sum(stratum.sessions for stratum in past),
            sum(stratum.recurrence for stratum in past),
            sum(stratum.harm for stratum in past),
        ),
        withheld=_counted(list(filter(is_control, live))),
        others=_counted(
            [o for o in live if Flag.HIT in o.flags and not o.flags & (NOT_WITHOUT | Flag.WITHHELD)]
        ),
    )


def _counted(outcomes: list[Outcome]) -> Counters:
    return Counters(
        len(outcomes),
        sum(Flag.RECURRENCE in outcome.flags for outcome in outcomes),
        sum(Flag.HARM in outcome.flags for outcome in outcomes),
    )
