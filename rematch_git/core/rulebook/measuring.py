"""Holding one expectation against past sessions, before and since its rule was written."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from rematch_git.core.digest import Digest
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.expect.judge import Conduct, Judgement, judge
from rematch_git.core.expect.patterns import Pattern
from rematch_git.core.expect.wording import in_words, quote
from rematch_git.core.families import model_name
from rematch_git.core.learning.subjects import private
from rematch_git.core.predicate import matching_paths
from rematch_git.core.rulebook.audited import (
    ENOUGH_SESSIONS,
    AuditedRule,
    Breaks,
    Example,
    ModelBreaks,
    has_fallen,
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


@dataclass(frozen=True, slots=True)
class JudgedSession:
    digest: Digest
    judgement: Judgement
    had_it: bool  # whether the rule's file reached it


def judged(
    rule: Rule,
    file: RuleFile | None,
    expectation: Expectation,
    digests: Sequence[Digest],
    lacking: Container[str] = (),
) -> list[JudgedSession]:
    """The sessions that the rule's file reaches: their host loads it, or the agent opened it.

    Where too few of them had an occasion, those of the `lacking` hosts still show what the agent does.
    """
    sessions = [
        JudgedSession(digest, judge(expectation, digest.steps, digest.inherited_calls), had_it)
        for digest in digests
        if digest.steps is not None and (not rule.paths or matching_paths(rule.paths, digest.paths))
        if (had_it := not file or digest.host in file.hosts or rule.source in digest.paths)
        or digest.host in lacking
    ]
    reached = [each for each in sessions if each.had_it]
    return reached if sum(bool(each.judgement.occasions) for each in reached) >= ENOUGH_SESSIONS else sessions


def _came_close(expectation: Expectation, sessions: Iterable[JudgedSession]) -> bool:
    """Whether only its regular expressions stood between a session and an occasion."""
    bare = [Pattern(each.action, each.values) for each in expectation.openers if each.adds or each.unless]
    return any(pattern.among(each.digest.steps) for each in sessions if each.digest.steps for pattern in bare)


def measured(
    row: AuditedRule, expectation: Expectation, sessions: Sequence[JudgedSession], age: Age
) -> AuditedRule:
    """A new wording starts anew, so that rewording can be seen to help, once enough sessions have had it."""
    occasions = [each for each in sessions if each.judgement.occasions]
    is_young = sum(each.digest.start >= age.worded for each in occasions) < ENOUGH_SESSIONS
    split = age.asked if is_young else age.worded
    before = [each for each in occasions if each.digest.start < split]
    since = [each for each in occasions if each.digest.start >= split]
    models = dict.fromkeys(model_name(each.digest.model) for each in occasions)
    short = shortened(expectation)

    def of(model: str, arm: list[JudgedSession]) -> Breaks:
        return _breaks(each for each in arm if model_name(each.digest.model) == model)

    by_model = tuple(ModelBreaks(model, of(model, before), of(model, since)) for model in models)
    untold = tuple(dict.fromkeys(each.digest.host for each in occasions if not each.had_it))
    both = [each for each in by_model if each.before.sessions and each.since.sessions]
    return replace(
        row,
        expect_words=in_words(short),
        split=split,
        split_is_sure=age.is_sure,
        first_asked=age.asked if age.asked < split else None,
        before=_breaks(before),
        since=_breaks(since),
        given_to=sum(each.had_it and each.digest.start >= split for each in sessions),
        not_loaded_by=untold,
        may_miss=row.expect_by == "model" and not since and _came_close(expectation, sessions),
        improved=age.is_sure and not untold and has_fallen(_breaks(before), _breaks(since)),
        same_models=has_fallen(
            sum((m.before for m in both), Breaks()), sum((m.since for m in both), Breaks())
        ),
        models=by_model,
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


def _breaks(sessions: Iterable[JudgedSession]) -> Breaks:
    outcomes = [each.judgement.outcome for each in sessions]
    return Breaks(len(outcomes), outcomes.count(Conduct.BROKEN))


def _examples(expectation: Expectation, sessions: list[JudgedSession], *, broken: bool) -> list[Example]:
    shown = [
        (each.digest, (each.judgement.broken or each.judgement.occasions)[-1])
        for each in reversed(sessions)
        if bool(each.judgement.broken) == broken
    ]
    return [
        Example(digest.session, digest.at, broken, private(quote(expectation, occasion)))
        for digest, occasion in [pair for pair in shown if pair[1].step][:_EXAMPLES]
    ]
