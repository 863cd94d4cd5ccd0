"""The finding for a tracked rule, in words. It is only advice, and changes no status."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Protocol

from rematch_git.entries.counters import Flag, Tally
from rematch_git.entries.library import Trial
from rematch_git.expectations.forms import Ban
from rematch_git.expectations.measurement import Breaks, has_fallen, sees_obeying
from rematch_git.rules.findings import FINDINGS, RuleRecord, finding_of
from rematch_git.rules.in_place import RuleLocation
from rematch_git.rules.team_record import TeamRecord


class Ledger(Protocol):
    """The part of the store's ledger that advice needs."""

    def tally(self, trial: str) -> Tally: ...

    def sessions_since(self, start: datetime) -> int: ...


@dataclass(frozen=True, slots=True)
class Advice:
    finding: str
    before: Breaks  # the sessions from before the rule was written
    since: Breaks  # the sessions since this version of it is tracked
    words: str  # the figures behind the finding, which may know more sessions, and what to do


@dataclass(frozen=True, slots=True)
class RuleInPlace:
    rule: RuleLocation
    advice: Advice


def advice_on(
    trial: Trial, ledger: Ledger, dead_globs: tuple[str, ...] = (), team: TeamRecord | None = None
) -> Advice:
    """The finding and its words come from `team`, the rule's record, or else from the counters."""
    tally = ledger.tally(trial.key)
    entry, past = trial.entry, trial.admission.without if trial.admission else ()
    before = Breaks(sum(stratum.sessions for stratum in past), sum(stratum.recurrence for stratum in past))
    since = Breaks(tally.counters.matched, tally.having(Flag.MATCHED | Flag.BROKEN))
    if not entry.expect:
        record = RuleRecord(entry.id, has_expectation=False, entry=entry.id)
    else:
        record = RuleRecord(
            entry.id,
            since=since,
            given_to=sessions_with(trial, ledger),
            improved=has_fallen(before, since),
            is_ban=isinstance(entry.expect, Ban),
            sees_obeying=sees_obeying(entry.expect),
            dead_globs=dead_globs,
            entry=entry.id,
            enforced=entry.enforcement,
            can_be_enforced=entry.expect.can_be_enforced,
        )
    finding = FINDINGS[team.finding] if team else finding_of(record)
    if team:
        record = replace(record, since=team.since, given_to=team.given_to)
    figures = _figures(record, team.before if team else before)
    return Advice(finding.name, before, since, f"{figures}; {finding.advice(record)}")


def sessions_with(trial: Trial, ledger: Ledger) -> int:
    """The sessions since the rule was tracked, except those that had an occasion but not the rule.

    Rows do not name a tracked rule that had no occasion, so its tally alone would count too few.
    """
    tally = ledger.tally(trial.key)
    since = ledger.sessions_since(trial.admission.at) if trial.admission else 0
    return max(tally.having(Flag.LOADED), since - tally.having(Flag.HIT, without=Flag.LOADED))


def _figures(record: RuleRecord, before: Breaks) -> str:
    if not record.has_expectation:
        return "rematch cannot check it"
    if record.dead_globs:
        return f"no file has ever matched {' or '.join(f'`{glob}`' for glob in record.dead_globs)}"
    if record.since.sessions:
        figures = f"broken in {record.since} sessions"
    elif record.given_to:
        figures = f"it applied in 0 of {record.given_to:,} sessions"
    else:
        figures = "no session has run with this rule yet"
    return f"{figures} ({before} broke it before it was written)" if before.sessions else figures
