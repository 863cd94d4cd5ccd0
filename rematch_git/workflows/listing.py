"""An entry with its status and raw counters, as `ls`, `show` and `diff` give it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Status
from rematch_git.entries.library import Trial
from rematch_git.rules.advice import Advice, advice_on
from rematch_git.rules.findings import FINDINGS
from rematch_git.rules.in_place import RuleLocation
from rematch_git.rules.team_record import TeamRecord
from rematch_git.store.repository import Repository
from rematch_git.store.view import View

QUIET_SHOWN = 5  # `ls` and `diff` sum up the quiet tracked rules if there are more


@dataclass(frozen=True, slots=True)
class Listed:
    id: str
    status: Status
    builtin: bool
    matched: int
    recurrence: int
    harm: int
    models: dict[str, Counters]  # by family
    branches: dict[str, Counters]  # by the branch that they were counted on
    missed: int
    text: str
    version: str
    round: int
    pinned: bool
    branch: str | None  # None for a shared entry
    domain: str | None
    replaced_by: str | None
    model_names: dict[str, Counters] = field(default_factory=dict)
    in_place: str | None = None  # the rule file that delivers it
    advice: Advice | None = None  # for a rule in place, which no decision rule judges
    rule: RuleLocation | None = None  # where the tracked rule is now; `located` fills it in
    personal: bool = False  # it is kept in this clone, outside Git

    @property
    def is_quiet(self) -> bool:
        """Whether it is a tracked rule that nobody has broken, and that needs no attention."""
        if not self.advice or self.recurrence or self.harm or (self.rule and self.rule.state != "held"):
            return False
        return FINDINGS[self.advice.finding].tone != "bad" and self.advice.finding != "works"


def listed(view: View, trial: Trial, *, branches: bool = True) -> Listed:
    """Make one entry's row. Pass `branches=False` unless they are shown, since there can be thousands."""
    entry, tally = trial.entry, view.ledger.tally(trial.key)
    return Listed(
        id=entry.id,
        status=trial.status,
        builtin=entry.builtin,
        matched=tally.counters.matched,
        recurrence=tally.counters.recurrence,
        harm=tally.counters.harm,
        models=view.ledger.counters_by("family", trial.key),
        branches=view.ledger.counters_by_branch(trial.key) if branches else {},
        missed=tally.missed,
        text=entry.text,
        version=entry.version,
        round=trial.round,
        pinned=entry.pinned,
        branch=entry.branch,
        domain=view.policy.domain_of(entry),
        replaced_by=trial.replaced_by,
        model_names=view.ledger.counters_by("model", trial.key),
        personal=entry.personal,
        in_place=entry.in_place,
        advice=advice_on(trial, view.ledger) if entry.in_place and not trial.status.archived else None,
    )


def listing(view: View, *, branches: bool = True) -> list[Listed]:
    return [listed(view, trial, branches=branches) for trial in view.library]


def located(
    repo: Repository,
    view: View,
    rows: list[Listed],
    records: Callable[[], Iterable[TeamRecord]],
    revision: str | None = None,
) -> list[Listed]:
    """The rows, with the place of each tracked rule, and the finding of its record.

    `records` is slow, so it is called only if a rule is tracked. `revision` is that of the view, if any.
    """
    if not any(row.advice for row in rows):
        return rows
    from rematch_git.workflows.rule_places import rule_places

    places = rule_places(repo, [view.library[row.id].entry for row in rows if row.advice], revision)
    by_place = {(record.entry, record.source): record for record in records()}

    def placed(row: Listed) -> Listed:
        place, dead = places.locations[row.id], places.dead_globs.get(row.id, ())
        advice = advice_on(view.library[row.id], view.ledger, dead, by_place.get((row.id, place.file)))
        return replace(row, rule=place, advice=advice)

    return [placed(row) if row.advice else row for row in rows]
