"""Finds entries that ended because the agent ignored them, and the stricter action to offer for each."""

from dataclasses import replace
from typing import NamedTuple

from rematch_git.entries.counters import Flag, Tally
from rematch_git.entries.deciding.decision_rules import RULES
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Trial

# A shelved entry counts as ignored if the agent went against it this often, and in this share of sessions.
FEWEST_TIMES, LEAST_SHARE = 2, 0.25


class Stricter(NamedTuple):
    entry: Entry
    key: str  # the key to change in the entry's file
    action: str


def stricter(entry: Entry) -> Stricter | None:
    """Return the entry one step stricter: from advice to `warn`, or from `warn` to `block`.

    None if there is no such step.
    """
    if entry.expect and entry.expect.can_be_enforced and entry.expect.enforce != "block":
        action = "block" if entry.expect.enforce else "warn"
        return Stricter(
            replace(entry, expect=entry.expect.replacing(enforce=action)), "expect.enforce", action
        )
    if entry.guard and entry.enforcement != "block":
        return Stricter(replace(entry, guard=replace(entry.guard, action="block")), "guard.action", "block")
    return None


def times_ignored(trial: Trial, tally: Tally) -> int:
    """Count the matched sessions in which the agent ignored the entry.

    Returns 0 unless that is why it was ended.
    """
    ending = trial.standing
    if not ending or not ending.status.archived or ending.by not in RULES or tally.having(Flag.DISABLED):
        return 0
    times = tally.having(
        Flag.MATCHED | (Flag.BROKEN if trial.entry.expect else Flag.GUARDED | Flag.RECURRENCE)
    )
    if ending.status is Status.DORMANT:
        return times if times >= max(FEWEST_TIMES, LEAST_SHARE * tally.counters.matched) else 0
    return times if ending.counters.recurrence >= ending.counters.harm else 0
