"""A rule's figures, from the sessions that count for it."""

from rematch_git.auditing.results import ExampleStep, Figures
from rematch_git.base.private_text import private
from rematch_git.expectations.forms import Ban
from rematch_git.expectations.matched_lines import matched_line
from rematch_git.expectations.measurement import (
    Measurement,
    OwnPart,
    has_fallen_for_the_same_models,
    sees_obeying,
)
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.telling import most_telling_first
from rematch_git.expectations.wording import quote
from rematch_git.hosts import HOSTS
from rematch_git.rules.shortening import shortened
from rematch_git.workflows.before_and_since import Division, divide, effect_of
from rematch_git.workflows.rule_evidence import Evidence, RuleEvidence

_EXAMPLES = 3


def figures_of(found: RuleEvidence, evidence: Evidence, *, is_guess: bool) -> Figures:
    """`is_guess` says that a model wrote the expectation, so that it may be too narrow."""
    reach, outcomes, division = found.reach, found.outcomes, divide(found, evidence)
    age, split, lacked = reach.age, division.split, division.lacked
    before, since = division.breaks(outcomes)
    own = OwnPart(*division.breaks(found.own_outcomes))
    untold, models = outcomes.between(split).untold(), division.by_model(outcomes)
    own_before, own_since = _own_sessions(found, division)
    occasions = Measurement(own_since.expectation, (*own_before, *own_since)).with_occasion()
    effect = effect_of(found, evidence, division)
    return Figures(
        split=split,
        split_is_sure=age.is_sure,
        first_asked=age.asked if age.asked < split else None,
        before=before,
        since=since,
        own=own,
        shared=found.shared,
        outdated=found.outdated,
        given_to=len(division.since(outcomes)),
        untold=untold.breaks,
        not_loaded_by=tuple(host for host in untold.hosts if host in HOSTS and not reach.is_loaded_by(host)),
        may_miss=is_guess and not since.sessions and found.came_close(),
        improved=effect.improved,
        forerunner=effect.doubt,
        same_models=has_fallen_for_the_same_models(models),
        models=models,
        examples=(*_examples(occasions, broken=True), *_examples(occasions, broken=False)),
        lacked=lacked.name if lacked else "",
        lacked_in=Division(split, division.hosts).before(outcomes).breaks.sessions - before.sessions,
        clean_edits=_clean_edits(own_since) if own.since == since else 0,
    )


def _own_sessions(found: RuleEvidence, division: Division) -> tuple[Measurement, Measurement]:
    """This clone's sessions on either side. Only these have steps to quote."""
    before = found.whole.split(division.split)[0]
    before = before.split(division.first)[1] if division.first else before
    before = before.where(lambda digest: not division.hosts or digest.host in division.hosts)
    return before, found.told.split(division.split)[1]


def _clean_edits(since: Measurement) -> int:
    ban = since.expectation
    if not (isinstance(ban, Ban) and ban.never.adds) or sees_obeying(ban) or since.breaks.broken:
        return 0
    any_edit = Pattern(ban.never.action, ban.never.values)
    return sum(len(any_edit.done_among(each.digest.steps)) for each in since if each.digest.steps)


def _examples(sessions: Measurement, *, broken: bool) -> list[ExampleStep]:
    """An occasion from each of the latest sessions that broke the rule, or that kept it."""
    expectation, examples = sessions.expectation, list[ExampleStep]()
    for each in reversed(sessions.sessions if broken or sees_obeying(expectation) else ()):
        digest, occasions = each.digest, each.judgement.broken or each.judgement.occasions
        if bool(each.judgement.broken) != broken or not digest.steps or len(examples) == _EXAMPLES:
            continue
        occasion = next(most_telling_first(expectation, occasions[::-1], digest.steps))
        if occasion.step:
            step = private(quote(shortened(expectation), occasion))
            line = matched_line(expectation, occasion.step)
            examples.append(
                ExampleStep(digest.session, digest.at, broken, step, line, digest.host, digest.id)
            )
    return examples
