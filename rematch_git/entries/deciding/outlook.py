"""What the decision table is waiting for, in words."""

from collections.abc import Sequence
from datetime import timedelta

from rematch_git.base.times import day
from rematch_git.entries.counters import Flag, Outcome, Tally
from rematch_git.entries.deciding.decision_table import RARE_MATCHES
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Thresholds

_ASKED = "You are asked"  # since no rule ends an entry that blocks


def outlook(trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
    """For a provisional or kept trial, given its outcomes in time order."""
    matches = [outcome for outcome in outcomes if outcome.matched]
    retired, dormant = (_ASKED, _ASKED) if trial.blocks else ("Retired", "Dormant")
    if trial.status is Status.KEPT:
        lead, days = f"{_ASKED} after" if trial.blocks else "Retired by", thresholds.window_days
        return [
            _watch(matches, Flag.RECURRENCE, f"{lead} recurrence", thresholds.retire_recurrences, days),
            _watch(matches, Flag.HARM, f"{lead} harm", thresholds.retire_harms, days),
        ]
    now = Tally.of(matches).counters
    lines = [
        "It cannot be kept in this round, since a keep needs no recurrence and no harm."
        if now.recurrence or now.harm
        else f"Kept after {_more(thresholds.keep_matches - now.matched, 'clean matched session')}.",
        f"{retired} after {_more(thresholds.retire_recurrences - now.recurrence, 'recurrence')} "
        f"or {_more(thresholds.retire_harms - now.harm, 'harm')}.",
    ]
    if trial.entry.builtin or not trial.admission:
        return lines
    if now.recurrence or now.harm:
        lines.append(f"{dormant} after {_more(thresholds.dormant_matches - now.matched, 'matched session')}.")
    return lines + lapse_outlook(trial, now.matched, thresholds)


def lapse_outlook(trial: Trial, matched: int, thresholds: Thresholds) -> list[str]:
    """When a provisional trial would be shelved for matching too seldom, if it still can be."""
    if not trial.admission or matched > RARE_MATCHES:
        return []
    dormant = _ASKED if trial.blocks else "Dormant"
    end = day(trial.admission.at + timedelta(days=thresholds.trial_days))
    if matched:
        return [f"{dormant} at the first session from {end} on, if it has matched no more than twice."]
    return [
        f"{dormant} from {end} on, if it has not matched in {thresholds.sweep_sessions} or more sessions "
        f"and its trigger hit in at most {thresholds.sweep_hits}."
    ]


def _watch(matches: Sequence[Outcome], flag: Flag, lead: str, limit: int, days: int) -> str:
    line = f"{lead} in {limit} matched sessions within {days} days."
    seen = [outcome for outcome in matches if flag in outcome.flags]
    return f"{line} The last was on {day(seen[-1].at)}." if seen else line


def _more(count: int, noun: str) -> str:
    return f"{max(count, 1)} more {noun}{'s' * (count > 1)}"
