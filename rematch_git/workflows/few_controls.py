"""Telling the user when the default rule has too few past sessions, and so falls back on the table."""

from collections.abc import Iterable

from rematch_git.entries.deciding.decision_rules import CHECKED, TABLE, deciding_rule, rule_of
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.library import Trial
from rematch_git.output.numbers import counted
from rematch_git.store.view import View


def few_controls_warning(view: View, entry_ids: Iterable[str]) -> list[str]:
    """For entries that have just gone on trial: one line, or none."""
    trials = (view.library[name] for name in entry_ids)
    names = [
        trial.entry.id
        for trial in trials
        if trial.status is Status.PROVISIONAL
        and not (trial.entry.pinned or trial.blocks or trial.entry.in_place)
        and _lacks_controls(view, trial)
    ]
    if not names:
        return []
    limits = view.policy.thresholds
    bad = counted(min(limits.retire_harms, limits.retire_recurrences), "bad session")
    subject, name = ("each", "ID") if names[1:] else ("it", names[0])
    return [
        f"There are too few past sessions to compare {', '.join(names)} with, so {bad} will retire {subject} "
        f"even if it works. `rematch pin {name}` prevents that."
    ]


def uncompared_retirements(view: View, decisions: Iterable[Decision]) -> list[str]:
    """A line for each entry that was just retired without a comparison."""
    return [
        f"{each.entry} had too few past sessions to be compared with, so its bad sessions may not be its "
        f"fault; `rematch revive {each.entry}` gives it another trial"
        for each in decisions
        if each.status is Status.RETIRED and each.by == TABLE.name and rule_of(view.policy) is CHECKED
    ]


def _lacks_controls(view: View, trial: Trial) -> bool:
    deciding = deciding_rule(view.policy, trial.history, view.ledger.tally(trial.key))
    return rule_of(view.policy) is CHECKED and deciding is TABLE
