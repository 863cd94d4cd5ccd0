"""Tells the user what the decision table is waiting for before it decides an entry."""

from collections.abc import Sequence
from datetime import timedelta

from rematch_git.base.times import day
from rematch_git.entries.counters import Flag, Outcome, Tally
from rematch_git.entries.deciding.decision_table import RARE_MATCHES
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.entries.policy import Thresholds


def endings(trial: Trial) -> tuple[str, str]:
    """How to begin a sentence about retiring the entry, and one about shelving it."""
    if trial.blocks:  # no decision rule ends an entry that blocks
        return "rematch will suggest retiring it", "rematch will suggest ending its trial"
    return "It will be retired", "It will be shelved"


def outlook(trial: Trial, outcomes: Sequence[Outcome], thresholds: Thresholds) -> list[str]:
    """Describe what would decide a provisional or kept trial next. `outcomes` are in time order."""
    matches = [outcome for outcome in outcomes if outcome.matched]
    retired, dormant = endings(trial)
    if trial.status is Status.KEPT:
        lead, days = f"{retired} after", thresholds.window_days
        return [
            _watch(matches, Flag.RECURRENCE, f"{lead} recurrence", thresholds.retire_recurrences, days),
            _watch(matches, Flag.HARM, f"{lead} harm", thresholds.retire_harms, days),
        ]
    now = Tally.of(matches).counters
    lines = [
        (
            "It cannot be kept in this round, because that needs every matched session to be free of "
            "recurrence and harm."
        )
        if now.recurrence or now.harm
        else (
            f"It will be kept after {_more(thresholds.keep_matches - now.matched, 'matched session')} "
            "with no recurrence and no harm."
        ),
        f"{retired} after {_more(thresholds.retire_recurrences - now.recurrence, 'recurrence')} "
        f"or {_more(thresholds.retire_harms - now.harm, 'harm')}.",
    ]
    if trial.entry.builtin or not trial.admission:
        return lines
    if now.recurrence or now.harm:
        lines.append(f"{dormant} after {_more(thresholds.dormant_matches - now.matched, 'matched session')}.")
    return lines + lapse_outlook(trial, now.matched, thresholds)


def lapse_outlook(trial: Trial, matched: int, thresholds: Thresholds) -> list[str]:
    """Say when a provisional entry would be shelved for matching too seldom, if that can still happen."""
    if not trial.admission or matched > RARE_MATCHES:
        return []
    _, dormant = endings(trial)
    end = day(trial.admission.at + timedelta(days=thresholds.trial_days))
    if matched:
        return [f"{dormant} at the first session from {end} on, if it has matched no more than twice."]
    return [
        (
            f"{dormant} on or after {end} if it has never matched by then, provided that "
            f"{thresholds.sweep_sessions} or more sessions have run and its trigger fitted at most "
            f"{thresholds.sweep_hits} of them."
        )
    ]


def _watch(matches: Sequence[Outcome], flag: Flag, lead: str, limit: int, days: int) -> str:
    line = f"{lead} in {limit} matched sessions within {days} days."
    seen = [outcome for outcome in matches if flag in outcome.flags]
    return f"{line} The last was on {day(seen[-1].at)}." if seen else line


def _more(count: int, noun: str) -> str:
    return f"{max(count, 1)} more {noun}{'s' if count > 1 else ''}"
