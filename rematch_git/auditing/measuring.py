"""Choosing the sessions that count for a rule, and dividing them at the day on which it was written."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from rematch_git.auditing.reach import Reach
from rematch_git.auditing.results import ExampleStep, Figures
from rematch_git.base.private_text import private
from rematch_git.expectations.forms import Ban, Expectation
from rematch_git.expectations.matched_lines import matched_line
from rematch_git.expectations.measurement import (
    Measurement,
    has_fallen,
    has_fallen_for_the_same_models,
    measure,
    sees_obeying,
)
from rematch_git.expectations.patterns import Pattern
from rematch_git.expectations.wording import quote
from rematch_git.rules.findings import ENOUGH_SESSIONS
from rematch_git.rules.shortening import shortened
from rematch_git.sessions.digest import Digest
from rematch_git.workflows.baselines import Baselines

_EXAMPLES = 3


def figures_of(
    expectation: Expectation,
    reach: Reach,
    digests: Sequence[Digest],
    baselines: Baselines,
    *,
    is_guess: bool,
) -> Figures:
    """`is_guess` says that a model wrote the expectation, so that it may be too narrow."""
    age = reach.age
    judged = measure(expectation, (d for d in digests if reach.covers(d) and reach.concerns(d))).known()
    split = age.worded
    sessions, untold = _counted_sessions(judged, reach, split)
    # A rewording starts the count again, so that its effect shows, but only once enough sessions have had it.
    if age.asked < split and sessions.split(split)[1].breaks.sessions < ENOUGH_SESSIONS:
        split = age.asked
        sessions, untold = _counted_sessions(judged, reach, split)
    before, since = sessions.split(split)
    earlier = before.breaks.sessions
    if lacked := baselines.lacked(expectation, [each.digest for each in before.with_occasion()]):
        sessions = sessions.split(min(lacked.added, split))[1]
        before = sessions.split(split)[0]
    occasions, models = sessions.with_occasion(), sessions.by_model(split)
    hosts = dict.fromkeys(each.digest.host for each in untold)
    return Figures(
        split=split,
        split_is_sure=age.is_sure,
        first_asked=age.asked if age.asked < split else None,
        before=before.breaks,
        since=since.breaks,
        given_to=len(since),
        untold=untold.breaks,
        not_loaded_by=tuple(host for host in hosts if not reach.is_loaded_by(host)),
        may_miss=is_guess and not since.breaks.sessions and sessions.came_close(),
        improved=age.is_sure and has_fallen(before.breaks, since.breaks),
        same_models=has_fallen_for_the_same_models(models),
        models=models,
        examples=(*_examples(occasions, broken=True), *_examples(occasions, broken=False)),
        lacked=lacked.name if lacked else "",
        lacked_in=earlier - before.breaks.sessions,
        clean_edits=_clean_edits(since),
    )


def _clean_edits(since: Measurement) -> int:
    ban = since.expectation
    if not (isinstance(ban, Ban) and ban.never.adds) or sees_obeying(ban) or since.breaks.broken:
        return 0
    any_edit = Pattern(ban.never.action, ban.never.values)
    return sum(len(any_edit.done_among(each.digest.steps)) for each in since if each.digest.steps)


def _counted_sessions(judged: Measurement, reach: Reach, split: datetime) -> tuple[Measurement, Measurement]:
    """The sessions that count, and those that ran since the split but never got the rule.

    One that got it late is judged from there on. An earlier one counts if its host got the rule later.
    """
    expectation, (before, later) = judged.expectation, judged.split(split)
    since, untold = [], []
    for each in later:
        if told := reach.told(each.digest):
            kept = each.judgement.once_told(told.calls, told.threads, due_by_end=expectation.settled_at_end)
            since.append(replace(each, judgement=kept))
        else:
            untold.append(each)
    hosts = {each.digest.host for each in since}
    before = before.where(lambda digest: not hosts or digest.host in hosts)
    return Measurement(expectation, (*before, *since)), Measurement(expectation, tuple(untold))


def _examples(sessions: Measurement, *, broken: bool) -> list[ExampleStep]:
    """The last occasion of each of the latest sessions that broke the rule, or that kept it."""
    expectation, examples = sessions.expectation, list[ExampleStep]()
    for each in reversed(sessions.sessions if broken or sees_obeying(expectation) else ()):
        digest, occasion = each.digest, (each.judgement.broken or each.judgement.occasions)[-1]
        if bool(each.judgement.broken) == broken and occasion.step and len(examples) < _EXAMPLES:
            step = private(quote(shortened(expectation), occasion))
            line = matched_line(expectation, occasion.step)
            examples.append(
                ExampleStep(digest.session, digest.at, broken, step, line, digest.host, digest.id)
            )
    return examples
