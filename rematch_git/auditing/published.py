"""An audit as `audit --json` prints it and `rematch_git.audit` returns it. docs/audit.md explains each field.

Programs rely on these names, and on those of the records inside them: add fields, and never change one.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from rematch_git.auditing.results import Audit, ExampleStep, Extension, Failing, InGit, Result, RuleChange
from rematch_git.expectations.measurement import Breaks, ModelBreaks, OwnPart
from rematch_git.mistakes.mistake import Mistake
from rematch_git.replaying.shown_result import Shown
from rematch_git.rules.never_loaded import NeverLoaded
from rematch_git.rules.rule import FileSection
from rematch_git.rules.stale.name import StaleName


@dataclass(frozen=True, slots=True)
class Commits:
    commits: int
    broken: int


@dataclass(frozen=True, slots=True)
class PublishedGit:
    files: int
    breaking: int
    examples: tuple[str, ...]
    before: Commits | None
    since: Commits | None


@dataclass(frozen=True, slots=True)
class PublishedRule:
    source: str
    line: int
    text: str
    written: datetime | None
    id: str
    kind: str
    last_line: int
    headings: tuple[str, ...]
    lead: str
    tokens: int
    finding: str
    expect: dict[str, Any] | None
    expect_by: str | None
    expect_words: str
    dropped: str
    repeats: str | None
    split: datetime | None
    split_is_sure: bool
    first_asked: datetime | None
    before: Breaks
    since: Breaks
    given_to: int
    may_miss: bool
    improved: bool
    same_models: bool
    models: tuple[ModelBreaks, ...]
    examples: tuple[ExampleStep, ...]
    gone: tuple[str, ...]
    stale: tuple[StaleName, ...]
    dead_globs: tuple[str, ...]
    failing: tuple[Failing, ...]
    replays: tuple[Shown, ...]
    not_loaded_by: tuple[str, ...]
    untold: Breaks
    git: PublishedGit | None
    tracked_as: str | None
    enforced: str | None
    change: RuleChange | None
    own: OwnPart
    outdated: int


@dataclass(frozen=True, slots=True)
class PublishedFile:
    source: str
    tokens: int
    sections: tuple[FileSection, ...]
    hosts: tuple[str, ...]
    paths: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PublishedMistake:
    command: str
    error: str
    sessions: int
    attempts: int
    next: str | None
    rule: str | None
    rule_place: str | None
    rule_role: str | None
    id: str
    last: datetime
    stopped: bool
    personal: bool
    answer: str | None
    text: str
    expect: dict[str, Any] | None


@dataclass(frozen=True, slots=True)
class PublishedAudit:
    sessions: int
    rules: tuple[PublishedRule, ...]
    problems: tuple[str, ...]
    files: tuple[PublishedFile, ...]
    hosts: dict[str, int]
    tokens_per_session: dict[str, int]
    unread: dict[str, tuple[str, ...]]
    never_loaded: tuple[NeverLoaded, ...]
    first: datetime | None
    last: datetime | None
    uncompiled: int
    notes: tuple[str, ...]
    mistakes: tuple[PublishedMistake, ...]
    extensions: tuple[Extension, ...]
    team_sessions: int


def published(audit: Audit) -> PublishedAudit:
    return PublishedAudit(
        sessions=audit.sessions,
        rules=tuple(map(published_rule, audit.results)),
        problems=audit.problems,
        files=tuple(PublishedFile(f.source, f.tokens, f.sections, f.hosts, f.paths) for f in audit.files),
        hosts=audit.hosts,
        tokens_per_session=audit.tokens_per_session,
        unread={
            host: tuple(each.source for each in audit.unread if each.host == host)
            for host in dict.fromkeys(each.host for each in audit.unread)
        },
        never_loaded=audit.unread,
        first=audit.first,
        last=audit.last,
        uncompiled=audit.uncompiled,
        notes=audit.notes,
        mistakes=tuple(map(published_mistake, audit.mistakes)),
        extensions=audit.extensions,
        team_sessions=audit.sessions + audit.team.others,
    )


def published_mistake(mistake: Mistake) -> PublishedMistake:
    rule, lesson = mistake.rule, mistake.lesson
    return PublishedMistake(
        command=mistake.command,
        error=mistake.error,
        sessions=mistake.sessions,
        attempts=mistake.attempts,
        next=mistake.next,
        rule=rule.id if rule else None,
        rule_place=f"{rule.source}:{rule.line}" if rule else None,
        rule_role=rule.role if rule else None,
        id=mistake.id,
        last=mistake.last,
        stopped=mistake.stopped,
        personal=lesson.personal,
        answer=mistake.answer,
        text=lesson.text,
        expect=lesson.expect.fields() if lesson.expect else None,
    )


def published_rule(result: Result) -> PublishedRule:
    rule, figures, entry = result.rule, result.figures, result.entry
    return PublishedRule(
        source=rule.source,
        line=rule.line,
        text=rule.text,
        written=result.written,
        id=result.id,
        kind=result.kind,
        last_line=rule.last_line,
        headings=rule.headings,
        lead=rule.lead,
        tokens=result.tokens,
        finding=result.finding.name,
        expect=result.expectation.fields() if result.expectation else None,
        expect_by=result.expects.author,
        expect_words=result.expect_words,
        dropped=result.expects.dropped,
        repeats=result.repeats,
        split=figures.split,
        split_is_sure=figures.split_is_sure,
        first_asked=figures.first_asked,
        before=figures.before,
        since=figures.since,
        own=figures.own,
        outdated=figures.outdated,
        given_to=figures.given_to,
        may_miss=figures.may_miss,
        improved=figures.improved,
        same_models=figures.same_models,
        models=figures.models,
        examples=figures.examples,
        gone=result.gone,
        stale=result.stale,
        change=result.change,
        dead_globs=result.dead_globs,
        failing=result.failing,
        replays=result.replays,
        untold=figures.untold,
        not_loaded_by=figures.not_loaded_by,
        git=_published_git(result.git) if result.git else None,
        tracked_as=entry.id if entry else None,
        enforced=entry.enforced if entry else None,
    )


def _published_git(git: InGit) -> PublishedGit:
    before, since = (
        Commits(each.sessions, each.broken) if each else None for each in (git.before, git.since)
    )
    return PublishedGit(git.files, git.breaking, git.examples, before, since)
