"""Trying drafts on past sessions. It shows examples, and never a finding, a rate or a date."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rematch_git.base.private_text import private
from rematch_git.base.regexes import TooSlow, giving_up_when_slow
from rematch_git.expectations.forms import Ban, Content, Expectation
from rematch_git.expectations.judge import Conduct
from rematch_git.expectations.measurement import JudgedSession, Measurement, measure, sees_obeying
from rematch_git.expectations.wording import in_words
from rematch_git.expecting.changes import Change, changes_for
from rematch_git.expecting.drafts import Draft, Expects, Skips
from rematch_git.expecting.examples import Example, examples_of, similar_commands
from rematch_git.expecting.memory import Evidence, Memory, Remembered, key_of
from rematch_git.expecting.project import Project
from rematch_git.hosts.transcripts import no_garbage_collection
from rematch_git.output.numbers import counted
from rematch_git.rules.rule import Rule
from rematch_git.rules.shortening import shortened, with_few_globs
from rematch_git.sessions.predicate import matching_paths
from rematch_git.store.repository import Repository
from rematch_git.workflows.content_in_git import ContentInGit
from rematch_git.workflows.dead_globs import DeadGlobs

_BROKEN_EXAMPLES, _KEPT_EXAMPLES = 3, 2
_SECONDS_PER_DRAFT = 5.0  # for every thousand sessions
_MANY_SESSIONS, _NEARLY_ALWAYS = 5, 0.9
_MANY_FILES, _LARGE_SHARE = 5, 0.2


@dataclass(frozen=True, slots=True)
class Tried:
    """One draft after its trial. `rematch expect try --json` prints these."""

    rule: str
    problems: tuple[str, ...]  # what code is sure of; `save` refuses a draft that has any
    warnings: tuple[str, ...] = ()  # signs that the draft may not mean what the rule means
    broken: tuple[Example, ...] = ()
    kept: tuple[Example, ...] = ()
    sessions: int = 0  # in which the agent could follow or break it
    expects: str | None = None  # the draft in words
    heading: str | None = None  # the same, without long lists of globs
    skip: str | None = None
    key: str | None = None  # the same for the same draft of the same rule
    shown: bool = False  # an earlier page of text has had this draft's examples


def try_drafts(repo: Repository, drafts: Sequence[Draft], project: Project | None = None) -> list[Tried]:
    """Judge each draft on this clone's past sessions, and remember that it was tried."""
    project, memory = project or Project(repo), Memory(repo)
    stamp, trial = memory.stamp(), _Trial(project)
    results, latest = [], {}
    with no_garbage_collection():
        changes = changes_for(project, drafts)
        for change in changes:
            skip = change.draft.reason if isinstance(change.draft, Skips) else None
            skip = f"it repeats {change.original.place}" if change.original and not change.entry else skip
            warnings = (*_effects(project, change, changes), *_twins(project, change, changes))
            result = Tried(change.draft.rule, tuple(change.problems), warnings, skip=skip)
            if change.rule and change.entry and (expectation := change.entry.expect):
                known = memory.drafts.get(key := key_of(change.rule, expectation))
                # A search may have been slow only because the machine was busy, so a problem is tried again.
                if not known or known.stamp != stamp or known.evidence.problems:
                    known = Remembered(trial.of(change.rule, expectation), stamp, bool(known and known.shown))
                latest[key] = known
                result = replace(_with(result, known.evidence), expects=in_words(expectation))
                result = replace(
                    result, heading=in_words(with_few_globs(expectation)), key=key, shown=known.shown
                )
            results.append(result)
    memory.add(latest)
    return results


def note_shown(repo: Repository, keys: Iterable[str], *, shown: bool = True) -> None:
    memory = Memory(repo)
    memory.add({key: replace(memory.drafts[key], shown=shown) for key in keys if key in memory.drafts})


def _with(result: Tried, evidence: Evidence) -> Tried:
    return replace(
        result,
        problems=(*result.problems, *evidence.problems),
        warnings=(*result.warnings, *evidence.warnings),
        broken=evidence.broken,
        kept=evidence.kept,
        sessions=evidence.sessions,
    )


def _effects(project: Project, change: Change, changes: Sequence[Change]) -> Iterator[str]:
    old, new = change.replaces, change.entry
    if old and new and old.expect and old.expect != new.expect:
        yield f"it replaces the expectation of {old.id} ({in_words(old.expect)}); list both to keep both"
    for entry in change.retires:
        yield f"saving it retires {entry.id}, which tracks this rule now"
    if not (rule := change.rule) or project.saved.tracking(rule):
        return
    own = [each for each in changes if each.rule == rule]
    kept = {each.entry.expect.demand() for each in own if each.entry and each.entry.expect}
    for check in project.expectations.checks(rule) if change is own[0] else ():
        if check.demand() not in kept:
            words = private(in_words(shortened(check)))
            yield f"saving it removes the check that {rule.id} has now ({words})"


def _twins(project: Project, change: Change, changes: Sequence[Change]) -> Iterator[str]:
    """Two checks of one demand would give the team two counts for it."""
    rule, expectation = change.rule, change.entry and change.entry.expect
    if not (rule and expectation and isinstance(change.draft, Expects)):
        return
    drafted, demand = {each.rule.id for each in changes if each.rule}, expectation.demand_with_exceptions()
    # A check that code read may have stock exceptions, which its rule never states.
    checks = [
        (other, check if project.saved.tracking(other) else _without_exceptions(check))
        for other in project.expectations.sharing(expectation)
        if other.id not in drafted
        for check in project.expectations.checks(other)
    ]
    for each in takewhile(lambda each: each is not change, changes):
        if each.rule and each.entry and each.entry.expect:
            checks.append((each.rule, each.entry.expect))
    others = (other for other, check in checks if check.demand_with_exceptions() == demand)
    if other := next((o for o in others if o.wording != rule.wording and o.paths == rule.paths), None):
        yield (
            f"{other.id} at {other.place} has a check that asks the same; if this rule only repeats it, "
            f'write "same_as": "{other.id}" in place of this draft'
        )


def _without_exceptions(check: Expectation) -> Expectation:
    return check.replacing(**{key: replace(each, unless=None) for key, each in check.patterns.items()})


class _Trial:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._globs = DeadGlobs(project.repo, project.files.project.files, lambda: project.sessions)
        self._content = ContentInGit(project.repo, (file.source for file in project.files.book.files))

    def of(self, rule: Rule, expectation: Expectation) -> Evidence:
        if problems := tuple(self._problems(rule, expectation)):
            return Evidence(problems)
        try:
            sessions = self._measured(rule, expectation)
        except TooSlow as error:
            cause = f"the regular expression /{error}/ is too slow on this project's sessions"
            return Evidence((f"{cause}; avoid a repeat inside a repeat, and alternatives that overlap",))
        occasions = (each.judgement.occasions for each in sessions)
        return Evidence(
            warnings=tuple(map(private, self._warnings(rule, sessions))),
            broken=examples_of(sessions, Conduct.BROKEN, _BROKEN_EXAMPLES),
            kept=examples_of(sessions, Conduct.FOLLOWED, _KEPT_EXAMPLES) if sees_obeying(expectation) else (),
            sessions=sum(any(occasion.step for occasion in own) for own in occasions),
        )

    def _problems(self, rule: Rule, expectation: Expectation) -> Iterator[str]:
        for glob in self._globs.of(rule.text, (), expectation):
            yield (
                f"no file in Git's history or in a session has ever matched `{glob}`, and the rule does not "
                "name it; correct the glob"
            )

    def _measured(self, rule: Rule, expectation: Expectation) -> Measurement:
        """Raises TooSlow at the first slow search, or when many searches together take too long."""
        sessions, judged = self._project.sessions, list[JudgedSession]()
        expressions = [
            part for each in expectation.patterns.values() for part in (each.adds, each.unless) if part
        ]
        expressions += [expectation.holds] if isinstance(expectation, Content) else []
        limit = time.process_time() + _SECONDS_PER_DRAFT * max(1, len(sessions) / 1_000)
        with giving_up_when_slow():
            for digest in sessions:
                if not rule.paths or matching_paths(rule.paths, digest.paths):
                    judged += measure(expectation, [digest])
                if expressions and time.process_time() > limit:
                    raise TooSlow("/ or /".join(expressions))
        return Measurement(expectation, tuple(judged))

    def _warnings(self, rule: Rule, sessions: Measurement) -> Iterator[str]:
        expectation, breaks = sessions.expectation, sessions.breaks
        if breaks.sessions >= _MANY_SESSIONS and breaks.broken >= _NEARLY_ALWAYS * breaks.sessions:
            yield (
                "it is nearly always broken, so check that the examples really break the rule; if they do, "
                "keep it, since sessions that never had the rule are tried too"
            )
        if similar := similar_commands(sessions):
            listed = ", ".join(f"`{each}`" for each in similar)
            yield f"where it was broken, the agent ran {listed}; add any that obey the rule"
        if unseen := [key for key in sessions.unseen_keys() if key != "never"] if len(sessions) else []:
            yield f"no step of any session matches its `{'` or its `'.join(unseen)}`"
        if rule.paths and not breaks.sessions:
            yield (
                f"{rule.source} holds only for {', '.join(rule.paths)}, so nothing else was tried; if its "
                'author means this rule for the whole project, put "everywhere": true beside "expect"'
            )
        if not isinstance(expectation, Ban):
            return
        if not sees_obeying(expectation) and expectation.when:
            yield "any edit would count as obeying; give `when` an `adds` for the approved form"
        files = self._content.files_now(expectation, rule.paths)
        if files and len(files.breaking) >= max(_MANY_FILES, _LARGE_SHARE * files.checked):
            yield (
                f"{len(files.breaking):,} of {counted(files.checked, 'file')} have the banned text now, "
                f"such as {files.breaking[0]}, so it may ban more than the rule does"
            )
