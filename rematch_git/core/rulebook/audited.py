"""What an audit says of each rule. These are its JSON too: add fields, never change one."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from rematch_git.core.expect.measurement import Breaks, ModelBreaks
from rematch_git.core.replay.shown import Shown
from rematch_git.core.rulebook.rules import Kind, RuleFile

RuleFinding = Literal["stale", "ignored", "works", "followed", "no-occasion", "too-few", "unchecked"]
Author = Literal["code", "model", "user"]
ENOUGH_SESSIONS = 4
IDLE_SESSIONS = 20


@dataclass(frozen=True, slots=True)
class Example:
    session: str
    at: datetime
    broken: bool
    step: str  # in words, without secrets


@dataclass(frozen=True, slots=True)
class Failing:
    """A command that has failed each time in the latest sessions that ran it."""

    command: str
    sessions: int
    since: datetime
    session: str  # the last of them


@dataclass(frozen=True, slots=True)
class AuditedRule:
    """Each count is of sessions. A rule that makes several demands has one of these for each."""

    source: str
    line: int | None
    text: str
    written: datetime | None  # when a commit gave it this wording; None if none has
    id: str = ""  # the rule's, with -2, -3… for its further demands
    kind: Kind = "description"
    last_line: int | None = None
    headings: tuple[str, ...] = ()
    lead: str = ""
    tokens: int = 0
    finding: RuleFinding = "unchecked"
    expect: dict[str, Any] | None = None
    expect_by: Author | None = None
    expect_words: str = ""  # in short, without the other spellings of its commands
    dropped: str = ""  # why it has no expectation, where one was rejected
    repeats: str | None = None  # an earlier rule that makes the same demand of the same sessions
    split: datetime | None = None  # where `before` ends and `since` begins
    split_is_sure: bool = False  # False where the rule may be older
    first_asked: datetime | None = None  # where an earlier wording asked the same
    before: Breaks = field(default_factory=Breaks)
    since: Breaks = field(default_factory=Breaks)
    given_to: int = 0  # sessions since, with or without an occasion
    may_miss: bool = False  # a model drew it so narrowly that the lack of an occasion proves nothing
    improved: bool = False  # broken less since than before, beyond noise
    same_models: bool = False  # and so it is where only the models that ran on both sides are counted
    models: tuple[ModelBreaks, ...] = ()
    examples: tuple[Example, ...] = ()  # the latest that broke it and that kept it
    gone: tuple[str, ...] = ()  # paths and scripts
    failing: tuple[Failing, ...] = ()
    replays: tuple[Shown, ...] = ()  # the latest for each host and model
    not_loaded_by: tuple[str, ...] = ()  # hosts whose sessions are counted although they do not load its file
    tracked_as: str | None = None  # the entry that stands for it
    enforced: str | None = None  # by that entry: warn or block


@dataclass(frozen=True, slots=True)
class Audit:
    sessions: int
    rules: tuple[AuditedRule, ...]
    problems: tuple[str, ...]
    files: tuple[RuleFile, ...] = ()
    hosts: dict[str, int] = field(default_factory=dict)  # their sessions, most first
    tokens_per_session: dict[str, int] = field(default_factory=dict)  # by host
    unread: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by host, files that it does not load
    first: datetime | None = None
    last: datetime | None = None
    uncompiled: int = 0  # instructions without an expectation that no model has been asked about
    notes: tuple[str, ...] = ()  # what is missing, or was left out


def finding_of(rule: AuditedRule) -> RuleFinding:
    """The first that holds."""
    since = rule.since
    table: dict[RuleFinding, object] = {
        "stale": rule.gone,
        "unchecked": not rule.expect,
        "ignored": since.sessions >= ENOUGH_SESSIONS and 4 * since.broken >= since.sessions,
        "works": rule.improved,
        "followed": since.sessions >= ENOUGH_SESSIONS,
        "no-occasion": not since.sessions and rule.given_to >= IDLE_SESSIONS and not rule.may_miss,
        "too-few": True,
    }
    return next(finding for finding, holds in table.items() if holds)
