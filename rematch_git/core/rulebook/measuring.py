"""Holding one expectation against past sessions, before and since its rule was written."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from rematch_git.core.digest import Digest
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.expect.measurement import (
    Measurement,
    has_fallen,
    has_fallen_for_the_same_models,
    measure,
)
from rematch_git.core.expect.wording import in_words, quote
from rematch_git.core.learning.subjects import private
from rematch_git.core.predicate import matching_paths
from rematch_git.core.rulebook.audited import (
    ENOUGH_SESSIONS,
    AuditedRule,
    Example,
)
from rematch_git.core.rulebook.rules import Rule, RuleFile
from rematch_git.core.rulebook.spellings import PURPOSES, for_purpose
from rematch_git.core.steps import Action

_EXAMPLES = 3
_LONG_EXCEPTION = 30  # characters
_MANY = re.compile(r"([^\s|]+)(?:\|[^\s|]+){4,}")


@dataclass(frozen=True, slots=True)
class Age:
    """Since when a rule has stood."""

    worded: datetime  # as it is now
    asked: datetime  # in any wording
    is_sure: bool  # False where Git cannot tell, and the rule may be older


def judged(
    rule: Rule,
    file: RuleFile | None,
    expectation: Expectation,
    digests: Sequence[Digest],
    lacking: Container[str] = (),
) -> Measurement:
    """Measures the sessions that the rule reached.

    If too few of them had an occasion, sessions of the `lacking` hosts are added. They never got the rule,
    but they still show what the agent does.
    """
    in_scope = (d for d in digests if not rule.paths or matching_paths(rule.paths, d.paths))
    sessions = measure(expectation, (d for d in in_scope if _reached(rule, file, d) or d.host in lacking))
    reached = sessions.where(partial(_reached, rule, file))
    return (reached if reached.breaks.sessions >= ENOUGH_SESSIONS else sessions).known()


def _reached(rule: Rule, file: RuleFile | None, digest: Digest) -> bool:
    """Whether the session's host loads the rule's file, or the agent opened it."""
    return not file or digest.host in file.hosts or rule.source in digest.paths


def measured(
    row: AuditedRule, rule: Rule, file: RuleFile | None, sessions: Measurement, age: Age
) -> AuditedRule:
    """Adds the counts to the row. They start again at a rewording, once enough sessions have had it."""
    is_young = sessions.split(age.worded)[1].breaks.sessions < ENOUGH_SESSIONS
    split = age.asked if is_young else age.worded
    before, since = sessions.split(split)
    occasions, models = sessions.with_occasion(), sessions.by_model(split)
    untold = tuple(occasions.where(lambda d: not _reached(rule, file, d)).grouped(lambda d: d.host))
    short = shortened(sessions.expectation)
    return replace(
        row,
        expect_words=in_words(short),
        split=split,
        split_is_sure=age.is_sure,
        first_asked=age.asked if age.asked < split else None,
        before=before.breaks,
        since=since.breaks,
        given_to=len(since.where(partial(_reached, rule, file))),
        not_loaded_by=untold,
        may_miss=row.expect_by == "model" and not since.breaks.sessions and sessions.came_close(),
        improved=age.is_sure and not untold and has_fallen(before.breaks, since.breaks),
        same_models=has_fallen_for_the_same_models(models),
        models=models,
        examples=(*_examples(short, occasions, broken=True), *_examples(short, occasions, broken=False)),
    )


def shortened(expectation: Expectation) -> Expectation:
    """For saying it: a required command in its first spelling, and no long lists or exceptions."""
    parts: dict[str, Any] = {}
    for key, pattern in expectation.patterns.items():
        if len(pattern.unless or "") > _LONG_EXCEPTION:
            parts[key] = pattern = replace(pattern, unless=None)
        if pattern.action is Action.RUN:
            values = [_MANY.sub(r"\1|…", value) for value in pattern.values[: 1 if key == "must" else None]]
            purposes = [f"any {name} command" for name in PURPOSES if [*pattern.values] == for_purpose(name)]
            parts[key] = replace(pattern, values=tuple(purposes or values))
    return expectation.replacing(**parts)


def _examples(expectation: Expectation, sessions: Measurement, *, broken: bool) -> list[Example]:
    shown = [
        (each.digest, (each.judgement.broken or each.judgement.occasions)[-1])
        for each in reversed(sessions.sessions)
        if bool(each.judgement.broken) == broken
    ]
    return [
        Example(digest.session, digest.at, broken, private(quote(expectation, occasion)))
        for digest, occasion in [pair for pair in shown if pair[1].step][:_EXAMPLES]
    ]
