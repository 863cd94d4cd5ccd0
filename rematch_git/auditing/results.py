"""What an audit found. These types may change freely, since `published.py` makes the JSON from them."""

from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches
from typing import Literal

from rematch_git.base.errors import RematchError
from rematch_git.expectations.forms import Ban, Expectation, Requirement
from rematch_git.expectations.measurement import Breaks, ModelBreaks, OwnPart, sees_obeying
from rematch_git.mistakes.mistake import Mistake
from rematch_git.replaying.shown_result import Shown
from rematch_git.rules.coverage import Coverage
from rematch_git.rules.findings import Finding, RuleRecord, finding_of
from rematch_git.rules.never_loaded import NeverLoaded
from rematch_git.rules.rule import Kind, Rule, RuleFile
from rematch_git.rules.rule_expectation import RuleExpectation
from rematch_git.rules.stale.name import StaleName
from rematch_git.rules.team_record import TeamRecord
from rematch_git.sessions.extensions import ExtensionKind
from rematch_git.sessions.steps import Action

Owner = Literal["project", "user", "other"]  # "other" is built into the host, or no longer on this disk
ChangeKind = Literal["moved", "reworded", "enforced"]
ChangeOutcome = Literal["worse", "held", "unclear"]


@dataclass(frozen=True, slots=True)
class ExampleStep:
    """A step that broke a rule, or kept it."""

    session: str  # rematch's hash of its id
    at: datetime
    broken: bool
    step: str  # in words, with secrets masked
    line: str  # the line of the command or the edit that matched, if its text mattered
    host: str
    session_id: str  # the host's own


@dataclass(frozen=True, slots=True)
class Figures:
    """How one expectation fared, before and since its rule was written."""

    split: datetime | None = None  # where `before` ends and `since` begins; None if nothing was measured
    split_is_sure: bool = False  # False if the rule may be older than that
    first_asked: datetime | None = None  # when an earlier wording asked for the same thing
    before: Breaks = field(default_factory=Breaks)
    since: Breaks = field(default_factory=Breaks)
    own: OwnPart = field(default_factory=OwnPart)  # the rest comes from the team, through Git
    shared: int = 0  # sessions that people have shared for this rule
    outdated: int = 0  # sessions that were shared only before the rule changed, and are left out
    given_to: int = 0  # sessions since that had the rule, with or without an occasion
    may_miss: bool = False  # a model wrote the expectation so narrowly that it may overlook occasions
    improved: bool = False  # it is broken less often since, by more than chance would explain
    forerunner: str = ""  # breaches fell, but this earlier rule may have asked the same
    same_models: bool = False  # that also holds among the models that ran both before and since
    models: tuple[ModelBreaks, ...] = ()
    examples: tuple[ExampleStep, ...] = ()  # the latest that broke it, then the latest that kept it
    not_loaded_by: tuple[str, ...] = ()  # hosts that ran without the rule since, and still do not load it
    untold: Breaks = field(default_factory=Breaks)  # sessions since that never got the rule, and are left out
    lacked: str = ""  # what the rule asks for and the oldest sessions did not have, so that they are left out
    lacked_in: int = 0  # how many sessions that is
    clean_edits: int = 0  # for a ban on text that was never broken: the edits of its files


@dataclass(frozen=True, slots=True)
class InGit:
    """What Git says about a rule on the content of files. It has the work of people too."""

    files: int  # that the rule is about
    breaking: int  # how many of them break it now
    examples: tuple[str, ...]  # the first of those
    # The commits that had an occasion, before and since the rule's `split`. None if they could not be read.
    before: Breaks | None
    since: Breaks | None


@dataclass(frozen=True, slots=True)
class Failing:
    """A command that failed every time, in the latest sessions that ran it."""

    command: str
    sessions: int
    since: datetime
    session: str  # the last of them


@dataclass(frozen=True, slots=True)
class RuleChange:
    """The last commit that changed how a rule reaches the agent, and the rule's breaches on either side."""

    kind: ChangeKind
    commit: str
    at: datetime
    before: Breaks
    since: Breaks
    outcome: ChangeOutcome
    revert: str | None  # the command that undoes it, if the rule got worse


@dataclass(frozen=True, slots=True)
class StartFile:
    """A file that every session of a host loads."""

    kind: Literal["rule file", "include", "memory"]
    name: str
    tokens: int
    owner: Owner


@dataclass(frozen=True, slots=True)
class Extension:
    """A skill, command, subagent or MCP server."""

    kind: ExtensionKind
    name: str
    tokens: int | None  # what listing it costs every session; None for a server that no transcript describes
    sessions: int | None  # that used it; None if its host's transcripts do not tell
    owner: Owner
    hosts: tuple[str, ...] = ()
    unused: bool = False


@dataclass(frozen=True, slots=True)
class TrackingEntry:
    id: str
    enforced: str | None  # warn or block


@dataclass(frozen=True, slots=True)
class Result:
    """A rule, and what was measured of it. A rule with several expectations has a result for each."""

    rule: Rule
    expects: RuleExpectation
    kind: Kind
    tokens: int  # its share of the rule's tokens
    written: datetime | None  # when a commit last changed the rule's first line
    expect_words: str = ""  # the expectation in short, without the other spellings of its commands
    figures: Figures = Figures()
    stale: tuple[StaleName, ...] = ()  # what the rule names, and the repository no longer has
    dead_globs: tuple[str, ...] = ()  # globs of the rule or its expectation that never matched a file
    failing: tuple[Failing, ...] = ()
    git: InGit | None = None
    repeats: str | None = None  # an earlier result that asks the same of the same sessions
    copy_of: str | None = None  # an earlier checked rule in the same words
    replays: tuple[Shown, ...] = ()  # the latest for each host and model
    entry: TrackingEntry | None = None
    change: RuleChange | None = None
    replay_tokens: int = 0  # worked out only where a replay may be advised

    @property
    def id(self) -> str:
        return self.expects.id

    @property
    def expectation(self) -> Expectation | None:
        return self.expects.expectation

    @property
    def gone(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.stale)

    @property
    def _may_lack_tool(self) -> bool:
        wanted = self.expectation.must.choices if isinstance(self.expectation, Requirement) else ()
        is_tool = bool(wanted) and all(each.action is Action.TOOL for each in wanted)
        return is_tool and self.figures.since.broken == self.figures.since.sessions

    @property
    def record(self) -> RuleRecord:
        return RuleRecord(
            self.id,
            has_expectation=self.expectation is not None,
            since=self.figures.since,
            given_to=self.figures.given_to,
            improved=self.figures.improved,
            may_miss=self.figures.may_miss,
            is_ban=isinstance(self.expectation, Ban),
            sees_obeying=not self.expectation or sees_obeying(self.expectation),
            can_be_enforced=not self.expectation or self.expectation.can_be_enforced,
            may_lack_tool=self._may_lack_tool,
            dead_globs=self.dead_globs,
            replay_tokens=self.replay_tokens,
            is_stale=bool(self.gone),
            is_loaded=not self.figures.not_loaded_by,
            entry=self.entry.id if self.entry else None,
            enforced=self.entry.enforced if self.entry else None,
        )

    @property
    def finding(self) -> Finding[RuleRecord]:
        return finding_of(self.record)


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A tracked rule whose outcomes `audit --share` holds back."""

    entry: str
    why: str  # "cause; remedy"


@dataclass(frozen=True, slots=True)
class Team:
    """How this clone's sessions stand to what Git holds about the tracked rules."""

    others: int = 0  # sessions of which only Git has the outcomes
    unshared: int = 0  # sessions of this clone that `audit --share` would add, if it has a remote
    left_out: tuple[LeftOut, ...] = ()
    files_to_commit: tuple[str, ...] = ()  # the rule files for whose commit some of those wait
    is_waiting: bool = False  # `--share --no-commit` wrote a file that is not committed yet


@dataclass(frozen=True, slots=True)
class Audit:
    results: tuple[Result, ...]
    files: tuple[RuleFile, ...]
    private_files: frozenset[str]  # those that Git does not share with the team
    hosts: dict[str, int]  # the number of sessions of each, most first
    first: datetime | None  # the dates of those sessions
    last: datetime | None
    tokens_per_session: dict[str, int]  # by host
    unread: tuple[NeverLoaded, ...]  # the worst first
    uncompiled: int  # instructions that have no expectation, and that no model was asked about yet
    open_rules: int  # instructions that `rematch expect todo` lists, apart from pointers to pages
    problems: tuple[str, ...]  # files that could not be read
    notes: tuple[str, ...]  # what is missing, or was left out on purpose
    mistakes: tuple[Mistake, ...] = ()  # those that a rule causes first, and then the most frequent
    main_host: str = ""  # the one that ran most sessions, or else the one that loads most
    start_files: tuple[StartFile, ...] = ()  # of that host
    extensions: tuple[Extension, ...] = ()  # of all hosts in use, the most costly first
    team: Team = Team()
    coverage: Coverage = field(default_factory=Coverage)
    can_import: bool = False  # it has no sessions, although the hosts have stored some

    @property
    def sessions(self) -> int:
        return sum(self.hosts.values())

    @property
    def rules(self) -> list[Result]:
        """One result for each rule: its first."""
        firsts: dict[str, Result] = {}
        for result in self.results:
            firsts.setdefault(result.rule.id, result)
        return list(firsts.values())

    @property
    def team_records(self) -> list[TeamRecord]:
        return [
            TeamRecord(
                entry=each.entry.id,
                rule=each.rule.id,
                source=each.rule.source,
                line=each.rule.line,
                finding=each.finding.name,
                before=each.figures.before,
                since=each.figures.since,
                given_to=each.figures.given_to,
                own=each.figures.own,
                shared=each.figures.shared,
            )
            for each in self.results
            if each.entry
        ]

    def named(self, name: str) -> Result:
        results = {result.id: result for result in self.results}
        if name not in results:
            close = get_close_matches(name, results, 1, 0.8)
            remedy = f"did you mean {close[0]}?" if close else "`rematch audit --all` lists their ids"
            raise RematchError(f"there is no rule {name}; {remedy}")
        return results[name]
