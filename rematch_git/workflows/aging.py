"""Finds the sessions that count towards a trial's age."""

from datetime import datetime, timedelta

from rematch_git.entries.counters import Outcome
from rematch_git.entries.deciding.aging import aged
from rematch_git.entries.deciding.decision_table import RARE_MATCHES
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.store import clock
from rematch_git.store.view import View


def aging_sessions(view: View, trial: Trial) -> list[Outcome]:
    """Return the sessions that can decide whether the entry is shelved for age.

    Future-dated ones are ignored.
    """
    thresholds, admission, horizon = view.policy.thresholds, trial.admission, clock.horizon()
    if not admission or not _may_be_old(view, trial, horizon):
        return []
    home = trial.entry.branch or view.branch_of(admission)
    found: list[Outcome] = []
    matched = in_scope = 0
    for outcome in aged(view.ledger.sessions_between(admission.at, horizon, trial.key), admission.at, home):
        found.append(outcome)
        matched += outcome.matched
        in_scope += trial.entry.in_scope(outcome.branch)
        is_old = (outcome.days_old or 0) >= thresholds.trial_days
        if matched > RARE_MATCHES or (is_old and in_scope >= thresholds.sweep_sessions):
            break
    return found


def late_start(view: View, trial: Trial) -> list[str]:
    """Explain to the user why a trial that is old by the calendar does not count as old yet, if that
    is so.
    """
    if not _may_be_old(view, trial, clock.now()) or view.ledger.counters(trial.key).matched > RARE_MATCHES:
        return []
    age = max((outcome.days_old or 0 for outcome in aging_sessions(view, trial)), default=0)
    days = view.policy.thresholds.trial_days
    line = (
        f"Only {int(age)} of the trial's {days} days have passed, because rematch leaves out the time "
        "in which sessions could not have had the entry."
    )
    return [line] if age < days else []


def _may_be_old(view: View, trial: Trial, now: datetime) -> bool:
    lapses = trial.status is Status.PROVISIONAL and not trial.entry.builtin
    length = timedelta(days=view.policy.thresholds.trial_days)
    return lapses and trial.admission is not None and now - trial.admission.at >= length
