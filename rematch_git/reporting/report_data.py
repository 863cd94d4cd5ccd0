"""The data of a report, before it is put into words."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from rematch_git.auditing.results import Audit
from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Library
from rematch_git.entries.policy import Policy
from rematch_git.replaying.shown_result import Shown
from rematch_git.reporting.breakdowns import Group, Week, by_domain, by_family, by_week
from rematch_git.reporting.chance import Chance, chance_of
from rematch_git.reporting.comparison import Tallies, WithAndWithout, comparisons_of
from rematch_git.reporting.kill_criterion import Criterion, Use, kill_criterion
from rematch_git.reporting.local_figures import Local
from rematch_git.rules.advice import RuleInPlace
from rematch_git.rules.team_record import TeamRecord
from rematch_git.rules.tokens import BYTES_PER_TOKEN
from rematch_git.sessions.delivery import trials_in


@dataclass(frozen=True, slots=True)
class Size:
    statuses: Mapping[Status, int]
    builtin: int
    loaded: int  # entries that a new session on this branch is given
    bytes: int  # of the text that it is given

    @classmethod
    def of(cls, library: Library, loaded: int, text: str) -> "Size":
        found = Counter(trial.status for trial in library)
        statuses = {status: found[status] for status in Status}
        return cls(statuses, sum(entry.builtin for entry in library.entries), loaded, len(text.encode()))

    @property
    def entries(self) -> int:
        return sum(self.statuses.values())

    @property
    def tokens(self) -> int:
        """Estimate the tokens of the delivered text. The real number differs between models."""
        return -(-self.bytes // BYTES_PER_TOKEN)


@dataclass(frozen=True, slots=True)
class Report:
    name: str  # of the repository
    at: datetime
    rule: str
    criterion: Criterion
    chance: Chance
    trials: tuple[WithAndWithout, ...]
    families: tuple[Group, ...]
    domains: tuple[Group, ...]
    weeks: tuple[Week, ...]
    size: Size
    local: Local | None = None
    warnings: tuple[str, ...] = ()
    rule_tokens: Mapping[str, int] = field(default_factory=dict)  # by host, what rule files cost a session
    replays: tuple[Shown, ...] = ()
    audit: Audit | None = None  # it rests on this clone's sessions
    team: tuple[TeamRecord, ...] = ()  # of each tracked rule
    in_place: Mapping[str, RuleInPlace] = field(default_factory=dict)  # by entry
    model_names: Mapping[str, Mapping[str, Counters]] = field(default_factory=dict)  # by entry


def report_of(
    name: str,
    now: datetime,
    library: Library,
    policy: Policy,
    tallies: Mapping[str, Tallies],
    sessions_by_day: Mapping[date, int],
    delivered: str,
    shipped: Collection[str] = (),
) -> Report:
    """Build the part of the report that is the same in every clone.

    `delivered` is the text that a new session gets.
    """
    trials = comparisons_of(library, tallies, shipped)
    # A built-in matches every session, so it would drown the user's own entries in any sum.
    own = [trial for trial in trials if not trial.builtin]
    return Report(
        name=name,
        at=now,
        rule=policy.rule,
        criterion=kill_criterion(trials, Use.of(sessions_by_day, now.date())),
        chance=chance_of(trials, policy),
        trials=trials,
        families=by_family(own),
        domains=by_domain(own, policy),
        weeks=by_week(own),
        size=Size.of(library, len(trials_in(delivered)), delivered),
    )
