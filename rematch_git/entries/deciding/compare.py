"""`rule: compare`: the same counters, judged against sessions without the entry. See docs/compare.md."""

from collections.abc import Callable, Iterable
from datetime import datetime

from rematch_git.base.statistics import Gap
from rematch_git.entries.counters import Flag, Outcome
from rematch_git.entries.deciding.arms import Arms, count_arms
from rematch_git.entries.deciding.decision_table import LAPSES, RARE_MATCHES, TrialRecord, Verdict
from rematch_git.entries.deciding.outlook import endings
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

CLEAN_MATCHES = 4  # a policy can ask for more, never for fewer
DISABLES = 2
USELESS_KEPT = 0.1  # at most this share of useless entries is kept; the benchmark's test checks that

# The evidence is tested after every session, which gives chance many tries. So the bars are high until the
# trial's last session. Do not change them: `rematch check` verifies older releases' keeps against them.
KEEP_EARLY, KEEP_AT_END = Bar(2.3), Bar(1.45)
RETIRE_EARLY, RETIRE_AT_END = Bar(2.0, margin=0.1), Bar(0.7, margin=0.1)
RETIRE_KEPT = Bar(1.5, margin=0.1)  # once a kept entry has more matches than any trial
DOUBT = Bar(1.0)  # this much more harm holds back an early keep
# A keep also needs a fall of so many points, or of this share of the recurrence. Where a mistake is common,
# chance alone often clears a bar with less. Release 0.1 did not ask for it, so `rematch check` does not.
LEAST_FALL, LEAST_SHARE = 0.25, 0.4


class _CompareWeighing(Weighing):
    def __init__(self, trial: Trial, thresholds: Thresholds, least_fall: float = LEAST_FALL) -> None:
        super().__init__(trial)
        self.least_fall = least_fall
        self.clean_needed = max(CLEAN_MATCHES, thresholds.keep_matches)

    @property
    def sessions(self) -> int:
        """Count the trial's matching sessions, including those from which the entry was withheld."""
        return len(self.matches) + len(self.withheld)

    def finding(self) -> Ruling | None:
        """Return the entry's new status and the reason, or None. The first condition that holds decides."""
        builtin = self.trial.entry.builtin
        # A built-in entry stays on trial after the end. It meets the low bars only once, or chance would pass
        # them.
        at_end = self.sessions == TRIAL_SESSIONS if builtin else self.sessions >= TRIAL_SESSIONS
        if self.watching:
            harm_bar = RETIRE_KEPT if len(self.matches) > TRIAL_SESSIONS else RETIRE_EARLY
        else:
            harm_bar = RETIRE_AT_END if at_end else RETIRE_EARLY
        harm = self.comparison.harm.gap()
        if len(self.disables) >= DISABLES:
            return Status.RETIRED, f"disabled in {len(self.disables)} matched sessions"
        if self.harms >= EVENTS and harm_bar.rose(harm):
            return Status.RETIRED, "harm was more frequent with it than in similar sessions without it"
        if self.watching:
            return None
        if self.clean >= self.clean_needed and self.has_controls:
            recurrence = self.comparison.recurrence.gap()
            clear_early = KEEP_EARLY.fell(recurrence) and not DOUBT.rose(harm)
            if self._is_large(recurrence) and (clear_early or (at_end and KEEP_AT_END.fell(recurrence))):
                return Status.KEPT, "recurrence was lower with it than in similar sessions without it"
        if at_end and not builtin:
            return Status.DORMANT, f"no clear result in {self.sessions} matching sessions"
        return None

    def _is_large(self, fall: Gap | None) -> bool:
        return fall is not None and -fall.difference >= min(self.least_fall, LEAST_SHARE * fall.without)

    def verdict(self, status: Status, reason: str, after: Outcome, also: Iterable[Outcome] = ()) -> Verdict:
        live = [*self.matches, *self.withheld]
        grounds = sorted({*live, *self.disables, *also}, key=lambda outcome: (outcome.at, outcome.session))
        because = f"{reason}: {arms(self.trial, live)}"
        return Verdict(status, because, after, tuple(ground.session for ground in grounds))


def next_verdict(
    trial: Trial,
    admitted: datetime,
    outcomes: Iterable[Outcome],
    thresholds: Thresholds,
    may_keep: Callable[[datetime], bool] = lambda _: True,
    least_fall: float = LEAST_FALL,
) -> Verdict | None:
    """Return the first change of status that the sessions call for, or None. `outcomes` are in time order."""
    if trial.entry.pinned or trial.recorded.archived:
        return None
    evidence, record = _CompareWeighing(trial, thresholds, least_fall), TrialRecord()
    for outcome in outcomes:
        evidence.add(outcome)
        # Only harm can retire a kept entry. Disabling the entry counts as harm.
        if evidence.watching and Flag.HARM not in outcome.flags:
            continue
        if finding := evidence.finding():
            if finding[0] is not Status.KEPT or may_keep(outcome.at):
                return evidence.verdict(*finding, outcome)
        elif not (evidence.watching or trial.entry.builtin):
            record.add(outcome, trial, admitted)
            line = next((line for line in LAPSES if line.holds(record, thresholds)), None)
            # Do not shelve an entry for too few matches if it was withheld from sessions that would have
            # matched.
            if line and (not record.matched or evidence.sessions <= RARE_MATCHES):
                reason = line.because.format(r=record, t=thresholds)
                return evidence.verdict(line.becomes, reason, outcome, record.grounds(thresholds))
    return None


def arms(trial: Trial, outcomes: Iterable[Outcome]) -> Arms:
    """Count the sessions with the entry and without it, leaving out those that the entry was written for."""
    return count_arms(trial.history, outcomes)


def outlook(trial: Trial, outcomes: Iterable[Outcome], thresholds: Thresholds) -> list[str]:
    """Sentences that say what would decide the entry next."""
    if trial.entry.pinned:
        return ["It is pinned, so rematch counts its sessions but never retires or shelves it."]
    if trial.status.archived:
        return [f"It is {trial.status}. `rematch revive {trial.entry.id}` tries it again."]
    evidence = _CompareWeighing(trial, thresholds).after(outcomes)
    seen = [*evidence.matches, *evidence.withheld]
    if finding := evidence.finding():
        return [f"It is due to be {finding[0]}: {finding[1]}."]
    retired, dormant = endings(trial)
    lines = [f"{retired} if someone disables it in {more(DISABLES - len(evidence.disables), 'session')}."]
    if harms := _run_until(Status.RETIRED, Flag.HARM, trial, seen, thresholds):
        lines.append(
            f"{retired} once harm is clearly above its rate without the entry. "
            f"That takes at least {more(harms, 'session')} with harm."
        )
    if evidence.watching:
        return lines
    if clean := _run_until(Status.KEPT, Flag(0), trial, seen, thresholds):
        keep = f"It can be kept after {more(clean, 'matched session')} with no recurrence and no harm."
    else:
        controls = arms(trial, seen).controls
        keep = (
            "It cannot be kept until the mistake shows more often in sessions without the entry "
            f"(so far in {controls.recurrence} of {controls.matched})."
        )
    if not trial.entry.builtin:
        left = more(TRIAL_SESSIONS - evidence.sessions, "matching session")
        lines.append(f"{dormant} if nothing is clear after {left}.")
    return [keep, *lines]


def _run_until(
    status: Status, flags: Flag, trial: Trial, seen: list[Outcome], thresholds: Thresholds
) -> int | None:
    return matches_until(status, flags, lambda: _CompareWeighing(trial, thresholds).after(seen), datetime.min)
