"""Choosing the sessions that count for a rule, and dividing them at the day on which it was written."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from rematch_git.auditing.banned_text import edits_without, files_having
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
from rematch_git.expectations.wording import quote
from rematch_git.rules.findings import ENOUGH_SESSIONS
from rematch_git.rules.rule import Rule, RuleFile
from rematch_git.rules.shortening import shortened
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.store.repository import Repository
from rematch_git.workflows.baselines import Baselines
from rematch_git.workflows.rule_ages import Age

_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Reach:
    """Which sessions were given a rule."""

    rule: Rule
    file: RuleFile | None
    untold_hosts: Container[str]  # no file asks the same of these hosts

    def told(self, digest: Digest) -> bool:
        """Whether the session's host loads the rule's file, or the agent opened it."""
        return not self.file or digest.host in self.file.hosts or self.rule.source in digest.paths

    def covers(self, digest: Digest) -> bool:
        """Whether the session touched the files that the rule is confined to, if it is confined."""
        return not self.rule.paths or bool(matching_paths(self.rule.paths, digest.paths))


def figures_of(
    expectation: Expectation,
    reach: Reach,
    age: Age,
    digests: Sequence[Digest],
    baselines: Baselines,
    *,
    is_guess: bool,
) -> Figures:
    """`is_guess` says that a model wrote the expectation, so that it may be too narrow."""
    sessions = _counted_sessions(expectation, reach, digests)
    # A rewording starts the count again, so that its effect shows, but only once enough sessions have had it.
    is_young = sessions.split(age.worded)[1].breaks.sessions < ENOUGH_SESSIONS
    split = age.asked if is_young else age.worded
    before, since = sessions.split(split)
    earlier = before.breaks.sessions
    if lacked := baselines.lacked(expectation, [each.digest for each in before.with_occasion()]):
        sessions = sessions.split(min(lacked.added, split))[1]
        before = sessions.split(split)[0]
    occasions, models = sessions.with_occasion(), sessions.by_model(split)
    untold = tuple(occasions.where(lambda digest: not reach.told(digest)).grouped(lambda digest: digest.host))
    return Figures(
        split=split,
        split_is_sure=age.is_sure,
        first_asked=age.asked if age.asked < split else None,
        before=before.breaks,
        since=since.breaks,
        given_to=len(since.where(reach.told)),
        not_loaded_by=untold,
        may_miss=is_guess and not since.breaks.sessions and sessions.came_close(),
        improved=age.is_sure and not untold and has_fallen(before.breaks, since.breaks),
        same_models=has_fallen_for_the_same_models(models),
        models=models,
        examples=(*_examples(occasions, broken=True), *_examples(occasions, broken=False)),
        lacked=lacked.name if lacked else "",
        lacked_in=earlier - before.breaks.sessions,
        clean_edits=_clean_edits(since),
    )


def with_files_having_the_text(repo: Repository, figures: Figures, expectation: Expectation) -> Figures:
    if not figures.clean_edits:
        return figures
    return replace(figures, files_with_text=files_having(repo, expectation.subject))


def _clean_edits(since: Measurement) -> int:
    ban = since.expectation
    if not (isinstance(ban, Ban) and ban.never.adds) or sees_obeying(ban) or since.breaks.broken:
        return 0
    return edits_without(ban.never, (each.digest for each in since))


def _counted_sessions(expectation: Expectation, reach: Reach, digests: Sequence[Digest]) -> Measurement:
    """The sessions that were given the rule.

    If too few of them had an occasion, the sessions of hosts that never get the rule are added, since they
    still show what the agent does.
    """
    wanted = (d for d in digests if reach.covers(d) and (reach.told(d) or d.host in reach.untold_hosts))
    sessions = measure(expectation, wanted)
    told = sessions.where(reach.told)
    return (told if told.breaks.sessions >= ENOUGH_SESSIONS else sessions).known()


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
