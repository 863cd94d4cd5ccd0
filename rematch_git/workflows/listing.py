"""An entry with its status and raw counters, as `ls`, `show` and `diff` give it."""

from dataclasses import dataclass

from rematch_git.core.counters import Counters
from rematch_git.core.decision import Status
from rematch_git.core.library import Trial
from rematch_git.store.view import View


@dataclass(frozen=True, slots=True)
class Listed:
    id: str
    status: Status
    builtin: bool
    matched: int
    recurrence: int
    harm: int
    models: dict[str, Counters]  # by family
    branches: dict[str, Counters]  # by the branch that they were counted on
    missed: int
    text: str
    version: str
    round: int
    pinned: bool
    branch: str | None  # None for a shared entry
    domain: str | None
    replaced_by: str | None


def listed(view: View, trial: Trial) -> Listed:
    entry, tally = trial.entry, view.ledger.tally(trial.key)
    return Listed(
        id=entry.id,
        status=trial.status,
        builtin=entry.builtin,
        matched=tally.counters.matched,
        recurrence=tally.counters.recurrence,
        harm=tally.counters.harm,
        models=view.ledger.counters_by("family", trial.key),
        branches=view.ledger.counters_by("branch", trial.key),
        missed=tally.missed,
        text=entry.text,
        version=entry.version,
        round=trial.round,
        pinned=entry.pinned,
        branch=entry.branch,
        domain=view.policy.domain_of(entry),
        replaced_by=trial.replaced_by,
    )


def listing(view: View) -> list[Listed]:
    return [listed(view, trial) for trial in view.library]
