"""Finds entries that were admitted before past sessions were imported, and so have too few to
compare with.
"""

from rematch_git.entries.deciding.arms import SESSIONS_IN_ARM
from rematch_git.entries.decision import Status
from rematch_git.entries.evidence.history import samples_without
from rematch_git.entries.library import Library, Trial
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import readings
from rematch_git.workflows.digests import past_sessions

_LATE = ("clone", "late-history")  # by trial: the matching past sessions that its admission lacks


def note_late_history(repo: Repository) -> None:
    """After an import, store how many past sessions each trial lacks, so that a report need not work
    it out.
    """
    view = repo.view()
    wanting = [trial for trial in view.library if _wants_history(trial)]
    past = readings(view, past_sessions(repo)) if wanting else []
    lacking = {}
    for trial in wanting:
        assert trial.admission
        before = [reading for reading in past if reading.digest.at <= trial.admission.at]
        more = len(samples_without(trial.admission, before, trial.entry.evidence)) - _recorded(trial)
        if more > 0:
            lacking[trial.key] = more
    repo.journal.put(*_LATE, lacking)


def late_history(repo: Repository, library: Library) -> list[str]:
    """Return a line for each entry on trial that lacks imported sessions, saying how to restart it."""
    lacking = repo.journal.get(*_LATE, dict[str, int]) or {}
    return [
        (
            f"{name} was added before these sessions were imported, so its comparison leaves out {more:,} "
            f"of its matching past sessions; `rematch retire {name} && rematch revive {name}` starts its "
            "trial again with them, and with counters from zero"
        )
        for trial in library
        if (more := lacking.get(trial.key)) and _wants_history(trial)
        for name in [trial.entry.id]
    ]


def _wants_history(trial: Trial) -> bool:
    on_trial = trial.admission is not None and trial.status is Status.PROVISIONAL
    return (
        on_trial and not (trial.entry.builtin or trial.entry.in_place) and _recorded(trial) < SESSIONS_IN_ARM
    )


def _recorded(trial: Trial) -> int:
    return sum(stratum.sessions for stratum in trial.admission.without) if trial.admission else 0
