"""Does a keep follow from the rows that it lists?"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from rematch_git.core.counters import Flag, Outcome, Tally
from rematch_git.core.decision import Decision, Status
from rematch_git.core.decision_rules import rule_of
from rematch_git.core.entry import Entry
from rematch_git.core.library import Library, Trial
from rematch_git.core.policy import Policy
from rematch_git.core.rows import Row, observe


def outcomes_in(rows: Iterable[Row], trial: str) -> list[Outcome]:
    """In time order."""
    by_session = defaultdict(list)
    for row in rows:
        by_session[row.session].append(row)
    outcomes = [
        Outcome(
            session,
            seen.row.at,
            Flag(seen.flags.get(trial, 0)),
            seen.row.branch,
            seen.row.family,
            seen.row.inputs,
        )
        for session, its_rows in by_session.items()
        if (seen := observe(its_rows))
    ]
    return sorted(outcomes, key=lambda outcome: (outcome.at, outcome.session))


def objection(keep: Decision, outcomes: list[Outcome], library: Library, policy: Policy) -> str | None:
    """Why the policy's rule does not give this keep from these sessions; None when it does."""
    counters, rule = Tally.of(outcomes).counters, rule_of(policy)
    if keep.by != rule.name:
        return f"this keep is by {keep.by}, but here only `rule: {rule.name}` keeps entries"
    if not outcomes:
        return "this keep lists no counted session"
    if not any(
        rule.supports_keep(trial, outcomes, policy.thresholds) for trial in _trials_before(keep, library)
    ):
        return f"the rows that this keep lists give {counters}, which `rule: {rule.name}` does not keep"
    # The comparison leaves out sessions that motivated the entry, so it may list fewer than it counts.
    if not rule.controlled and counters != keep.counters:
        return f"this keep states {keep.counters}, but the rows that it lists give {counters}"
    return None


def _trials_before(keep: Decision, library: Library) -> list[Trial]:
    """Clones may each have admitted the version, each with its own past to compare with."""
    present = library.get(keep.entry)
    entry = replace(present.entry, pinned=False) if present else Entry(keep.entry, keep.text)
    life = library.life_of(keep.entry)
    admissions = [d for d in life if d.status is Status.PROVISIONAL and d.trial == keep.trial]
    return [Trial(entry, keep.round, (d,)) for d in admissions] or [Trial(entry, keep.round, ())]
