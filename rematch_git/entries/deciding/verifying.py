"""Checks that a stored decision follows from the rows that it lists."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta

from rematch_git.entries.counters import Flag, Outcome, Tally
from rematch_git.entries.deciding.decision_rules import RULES, DecisionRule, accepted_rule, deciding_rule
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library, Trial
from rematch_git.entries.policy import Policy, Thresholds
from rematch_git.entries.rows import Row, observe

_VERBS = {Status.KEPT: "keep", Status.RETIRED: "retire", Status.DORMANT: "shelve"}


def is_verdict(decision: Decision) -> bool:
    """Whether the decision must be backed by rows.

    A person may end an entry, but only a decision rule keeps one.
    """
    return decision.status is Status.KEPT or (decision.status.archived and decision.by in RULES)


def is_yet_to_come(decision: Decision, others: Iterable[Decision], horizon: datetime) -> bool:
    """Whether the decision shelves an entry at a future date, which means that a wrong clock caused it.

    If the admission is in the future too, this machine's clock is more likely behind, and the answer is no.
    """
    if decision.status is not Status.DORMANT or decision.at <= horizon or not is_verdict(decision):
        return False
    return any(other.trial == decision.trial and other.at <= horizon for other in others)


def is_barred(decision: Decision, library: Library, policy: Policy) -> bool:
    """Whether the decision rule could not have made this decision, because of a pin or a full domain."""
    entry = library[decision.entry].entry
    if decision.status.archived:
        return entry.pinned
    rivals = [
        other
        for other in library
        if other.status is Status.KEPT
        and other.standing
        and other.standing.at < decision.at
        and other.entry.capped
        and other.entry.id not in (entry.id, entry.replaces)
        and policy.top_domain_of(other.entry) == policy.top_domain_of(entry)
    ]
    return entry.capped and len(rivals) >= policy.caps.kept_per_domain


def _outcomes_in(rows: Iterable[Row], trial: str) -> list[Outcome]:
    """Return the trial's outcomes in these rows, in time order.

    Rows do not give the trial's age, so it is 0.
    """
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
            days_old=0,
        )
        for session, its_rows in by_session.items()
        if (seen := observe(its_rows))
    ]
    return sorted(outcomes, key=lambda outcome: (outcome.at, outcome.session))


def objection(
    decision: Decision,
    rows: Iterable[Row],
    library: Library,
    policy: Policy,
    horizon: datetime,
    *,
    young: bool = False,
) -> str | None:
    """Say why the policy's decision rule would not make this decision from its rows, or return None if it
    would.

    `young` says that the trial is known not to have been old enough to lapse.
    """
    outcomes = _outcomes_in(rows, decision.trial)
    tally, trials = Tally.of(outcomes), _trials_before(decision, library)
    counters, verb = tally.counters, _VERBS[decision.status]
    this = f"this decision to {verb} {decision.entry}"
    if not (rule := accepted_rule(policy, decision.by)):
        name = deciding_rule(policy, trials[0].history, tally).name
        return f"{this} was made by {decision.by}, but here only `rule: {name}` may make it"
    if not outcomes:
        return f"{this} lists no counted session"
    may_lapse = decision.at <= horizon and not young
    if not any(_gives(rule, decision, trial, outcomes, policy.thresholds, may_lapse) for trial in trials):
        ahead = ", and its date is yet to come" if decision.at > horizon else ""
        return (
            f"the sessions that this decision lists give {counters}, and `rule: {rule.name}` does not {verb} "
            f"an entry on those numbers{ahead}"
        )
    if decision.status is Status.RETIRED:  # the retirement of a kept entry does not list its clean matches
        counters = replace(counters, matched=max(counters.matched, decision.counters.matched))
    if rule.lists_every_match and counters != decision.counters:
        return f"{this} states {decision.counters}, but the sessions that it lists give {counters}"
    return None


def _gives(
    rule: DecisionRule,
    decision: Decision,
    trial: Trial,
    outcomes: list[Outcome],
    thresholds: Thresholds,
    may_lapse: bool,
) -> bool:
    if decision.status is Status.KEPT:
        return rule.supports_keep(trial, outcomes, thresholds)
    admitted = trial.admission.at if trial.admission else datetime.min.replace(tzinfo=decision.at.tzinfo)
    starts = [trial]
    if decision.status is Status.RETIRED:
        starts.append(replace(trial, decisions=(*trial.decisions, replace(decision, status=Status.KEPT))))
    elif may_lapse:
        # The decision does not list every session that aged the trial, so the age is taken from the calendar.
        days_old = (decision.at - admitted) / timedelta(days=1)
        outcomes = [*outcomes[:-1], replace(outcomes[-1], days_old=days_old)]
    # Keeps are ruled out here, because a keep may have been waiting for room in its domain.
    verdicts = (rule.next_verdict(start, admitted, outcomes, thresholds, lambda _: False) for start in starts)
    return any(verdict and verdict.status is decision.status for verdict in verdicts)


def _trials_before(decision: Decision, library: Library) -> list[Trial]:
    """Rebuild the trial as it was before the decision, once for each admission.

    Several clones may have admitted the same version, each with its own past sessions.

    The entry may have been pinned, promoted or edited since.
    """
    present = library.get(decision.entry)
    entry = Entry(decision.entry, decision.text, builtin=bool(present and present.entry.builtin))
    life = library.life_of(decision.entry)
    admissions = [d for d in life if d.status is Status.PROVISIONAL and d.trial == decision.trial]
    return [Trial(entry, decision.round, (d,)) for d in admissions] or [Trial(entry, decision.round, ())]
