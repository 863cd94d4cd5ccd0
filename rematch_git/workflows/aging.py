"""The sessions that age a trial."""

from datetime import timedelta

from rematch_git.core.aging import aged
from rematch_git.core.counters import Outcome
from rematch_git.core.library import Trial
from rematch_git.core.rule import RARE_MATCHES
from rematch_git.store import clock
from rematch_git.store.view import View


def aging_sessions(view: View, trial: Trial) -> list[Outcome]:
    """As many as can bear on a lapse. One that is dated ahead of the clock says nothing of time."""
    thresholds, admission, horizon = view.policy.thresholds, trial.admission, clock.horizon()
    if not admission or trial.entry.builtin or horizon - admission.at < timedelta(thresholds.trial_days):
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
