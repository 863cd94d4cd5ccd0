"""`rule: checked` works like the decision table, but also compares with sessions that lacked the entry.

A trial with fewer than four controls never comes here: `decision_rules.deciding_rule` gives it to the table.
See docs/concepts.md.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from rematch_git.base.statistics import gap_to_share, stratified_gap
from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.deciding.arms import count_arms
from rematch_git.entries.deciding.decision_table import (
    CLEAN_START,
    LAPSES,
    TrialRecord,
    Verdict,
    close_together,
)
from rematch_git.entries.deciding.outlook import endings, lapse_outlook
from rematch_git.entries.deciding.weighing import (
    EVENTS,
    TRIAL_SESSIONS,
    Bar,
    Ruling,
    Weighing,
    matches_until,
    more,
)
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Thresholds

# The evidence is tested after every session, which gives chance many tries. So the bars are high until the
# trial's last match. Do not change them: `rematch check` verifies older releases' decisions against them.
LOWER, LOWER_AT_END = Bar(2.2), Bar(1.65)  # recurrence, against the controls' rate
ABOVE_HALF, ABOVE_HALF_KEPT = Bar(1.8), Bar(2.0)  # recurrence, against half of the controls' rate
MAY_HELP = Bar(1.0)  # recurrence that is this much lower does not retire an entry, even if it is above half
MORE_HARM, MORE_HARM_AT_END = Bar(2.0, margin=0.1), Bar(1.0, margin=0.1)
MORE_HARM_KEPT = Bar(1.5, margin=0.1)  # once a kept entry has more matches than a trial
DOUBT = Bar(1.0)  # this much extra harm delays a keep until the trial's last match
USELESS_KEPT = 0.1  # at most this share of useless entries is kept, not counting those with a clean start


class _CheckedWeighing(Weighing):
    def __init__(self, trial: Trial, admitted: datetime, thresholds: Thresholds) -> None:
        super().__init__(trial)
        self._admitted, self._thresholds = admitted, thresholds
        self.record = TrialRecord()
        self.length = max(TRIAL_SESSIONS, thresholds.dormant_matches, thresholds.keep_matches)

    def add(self, outcome: Outcome) -> None:
        super().add(outcome)
        self.record.add(outcome, self.trial, self._admitted)

    def finding(self) -> Ruling | None:
        """Return the entry's new status and the reason, or None. The first condition that holds decides."""
        record, thresholds = self.record, self._thresholds
        if self.started_clean:
            return Status.KEPT, CLEAN_START.because.format(r=record)
        if self._table_would_retire(self.disables, thresholds.retire_harms):
            return Status.RETIRED, f"disabled in {len(self.disables)} matched sessions"
        if self._table_would_retire(record.harms, thresholds.retire_harms) and self._does_harm():
            return Status.RETIRED, "harm was clearly more frequent with it than without it"
        if self._table_would_retire(record.recurrences, thresholds.retire_recurrences) and self._fails():
            return (
                Status.RETIRED,
                f"the agent {record.recurred}, so the entry clearly did not halve the mistake",
            )
        if self.watching:
            return None
        if record.matched >= thresholds.keep_matches and self._helps():
            return Status.KEPT, "recurrence was clearly lower with it than without it"
        if record.matched >= self.length and not self.trial.entry.builtin:
            return Status.DORMANT, f"{record.matched} matched sessions without a clear result"
        return None

    def _table_would_retire(self, sessions: list[Outcome], count: int) -> bool:
        if self.watching:
            return close_together(sessions, count, self._thresholds.window_days)
        return len(sessions) >= count

    @property
    def started_clean(self) -> bool:
        return not self.watching and CLEAN_START.holds(self.record, self._thresholds)

    @property
    def _at_end(self) -> bool:
        """Whether this is the trial's last match.

        That is true only once, because a built-in entry stays on trial afterwards, and repeated tests against
        the low bars would sooner or later pass by chance.
        """
        return not self.watching and self.record.matched == self.length

    def _does_harm(self) -> bool:
        if self.watching and self.record.matched > self.length:
            bar = MORE_HARM_KEPT
        else:
            bar = MORE_HARM_AT_END if self._at_end else MORE_HARM
        return self.has_controls and self.harms >= EVENTS and bar.rose(self.comparison.harm.gap())

    def _fails(self) -> bool:
        if not self.has_controls or self.recurrences < EVENTS:
            return False
        tables, bar = (
            self.comparison.recurrence.joined_tables(),
            ABOVE_HALF_KEPT if self.watching else ABOVE_HALF,
        )
        return bar.rose(gap_to_share(tables, 0.5)) and not MAY_HELP.fell(stratified_gap(tables))

    def _helps(self) -> bool:
        if not self.has_controls or self.clean < self._thresholds.keep_matches:
            return False
        recurrence = stratified_gap(self.comparison.recurrence.joined_tables())
        if self._at_end:
            return LOWER_AT_END.fell(recurrence)
        return LOWER.fell(recurrence) and not DOUBT.rose(self.comparison.harm.gap())

    def rates(self) -> str:
        return count_arms(self.trial.history, [*self.matches, *self.withheld]).rates

    def verdict(self, status: Status, because: str, after: Outcome) -> Verdict:
        grounds = {*self.record.grounds(self._thresholds), *self.withheld}
        in_order = sorted(grounds, key=lambda outcome: (outcome.at, outcome.session))
        return Verdict(status, because, after, tuple(outcome.session for outcome in in_order))


def next_verdict(
    trial: Trial,
    admitted: datetime,
    outcomes: Iterable[Outcome],
    thresholds: Thresholds,
    may_keep: Callable[[datetime], bool] = lambda _: True,
) -> Verdict | None:
    """Return the first change of status that the sessions call for, or None. `outcomes` are in time order."""
    if trial.entry.pinned or trial.recorded.archived:
        return None
    evidence = _CheckedWeighing(trial, admitted, thresholds)
    for outcome in outcomes:
        evidence.add(outcome)
        if evidence.watching and not outcome.flags & (Flag.HARM | Flag.RECURRENCE):
            continue  # a clean session never ends a kept entry
        if finding := evidence.finding():
            status, reason = finding
            if status is not Status.KEPT or may_keep(outcome.at):
                rates = "" if evidence.started_clean else f" ({evidence.rates()})"
                return evidence.verdict(status, reason + rates, outcome)
        elif not (evidence.watching or trial.entry.builtin):
            for line in LAPSES:
                if line.holds(evidence.record, thresholds):
                    because = line.because.format(r=evidence.record, t=thresholds)
                    return evidence.verdict(line.becomes, because, outcome)
    return None


def outlook(trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
    """Describe what would decide a provisional or kept trial next. `outcomes` are in time order."""
    assert trial.standing, "a trial with controls has been admitted"
    admitted = trial.standing.at
    latest = outcomes[-1].at if outcomes else admitted

    def so_far() -> _CheckedWeighing:
        return _CheckedWeighing(trial, admitted, thresholds).after(outcomes)

    evidence = so_far()
    if not evidence.watching and (finding := evidence.finding()):
        return [f"It is due to be {finding[0]}: {finding[1]}."]
    retired, dormant = endings(trial)
    lines = []
    if not evidence.watching:
        clean = matches_until(Status.KEPT, Flag(0), so_far, latest)
        lines.append(
            f"It can be kept after {more(clean, 'matched session')} with no recurrence and no harm."
            if clean
            else (
                "It cannot be kept in this round. Even if every remaining session goes well, the "
                "mistake will not be clearly rarer with the entry than without it. If you want it "
                f"anyway, run `rematch pin {trial.entry.id}`."
            )
        )
    for flag, name, how in (
        (Flag.RECURRENCE, "recurrence", "clearly above half of"),
        (Flag.HARM, "harm", "clearly above"),
    ):
        if run := matches_until(Status.RETIRED, flag, so_far, latest):
            soonest = f"That takes at least {more(run, 'session')} with {name}."
            lines.append(f"{retired} once {name} is {how} its rate without the entry. {soonest}")
    within = f" within {thresholds.window_days} days" if evidence.watching else ""
    lines.append(f"{retired} if someone disables it in {thresholds.retire_harms} matched sessions{within}.")
    if evidence.watching or trial.entry.builtin:
        return lines
    matched = evidence.record.matched
    lines.append(f"{dormant} if nothing is clear after {more(evidence.length - matched, 'matched session')}.")
    return lines + lapse_outlook(trial, matched, thresholds)
