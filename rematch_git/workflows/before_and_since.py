"""Chooses the sessions that count for a rule, and divides them at the day on which it was written."""

from dataclasses import dataclass
from datetime import datetime

from rematch_git.expectations.measurement import Breaks, ModelBreaks, has_fallen
from rematch_git.expectations.outcomes import Outcomes
from rematch_git.rules.findings import ENOUGH_SESSIONS
from rematch_git.workflows.baselines import Means
from rematch_git.workflows.rule_evidence import Evidence, RuleEvidence


@dataclass(frozen=True, slots=True)
class Division:
    """Which sessions stand on either side."""

    split: datetime
    hosts: tuple[str, ...]  # an earlier session counts only if its host got the rule later, or none did
    lacked: Means | None = None  # what the rule asks for, if the oldest sessions did not have it

    @property
    def first(self) -> datetime | None:
        """Sessions from before this time could not have obeyed."""
        return min(self.lacked.added, self.split) if self.lacked else None

    def before(self, outcomes: Outcomes) -> Outcomes:
        return outcomes.between(self.first, self.split).concerned().on(self.hosts)

    def since(self, outcomes: Outcomes) -> Outcomes:
        """A session that got the rule late is judged from there on, so read their `breaks_once_told`."""
        return outcomes.between(self.split).told()

    def breaks(self, outcomes: Outcomes) -> tuple[Breaks, Breaks]:
        return self.before(outcomes).breaks, self.since(outcomes).breaks_once_told

    def by_model(self, outcomes: Outcomes) -> tuple[ModelBreaks, ...]:
        before, since = self.before(outcomes), self.since(outcomes)
        models = dict.fromkeys([*before.with_occasion().models, *since.with_occasion().models])
        found = (
            ModelBreaks(name, before.by(name).breaks, since.by(name).breaks_once_told) for name in models
        )
        return tuple(each for each in found if each.before.sessions or each.since.sessions)


@dataclass(frozen=True, slots=True)
class Effect:
    improved: bool = False  # the rule is broken less often since it was written or reworded
    doubt: str = ""  # if breaches fell, names an earlier rule that may have asked the same


def effect_of(found: RuleEvidence, evidence: Evidence, division: Division) -> Effect:
    """A fall is put down to a rule only if rematch knows what changed at the split."""
    age = found.reach.age
    if not (age.is_sure and has_fallen(*division.breaks(found.outcomes))):
        return Effect()
    doubt = evidence.forerunner(found) if division.split <= age.asked else ""
    return Effect(not doubt, doubt)


def divide(found: RuleEvidence, evidence: Evidence) -> Division:
    age, outcomes = found.reach.age, found.outcomes
    # A rewording starts the count again, so that its effect shows, but only once enough sessions have had it.
    has_enough = outcomes.between(age.worded).breaks_once_told.sessions >= ENOUGH_SESSIONS
    split = age.worded if has_enough else min(age.asked, age.worded)
    division = Division(split, tuple(outcomes.between(split).told().hosts))
    before = division.before(outcomes).with_occasion()
    if before and (means := evidence.lacked(found)) and before.between(None, means.added):
        return Division(split, division.hosts, means)
    return division
