"""The sections that come from Git, and so are the same in every clone."""

from collections.abc import Iterator, Sequence

from rematch_git.cli.report_formats.document import (
    Block,
    Cell,
    Prose,
    Table,
    Tone,
    counted,
    percent,
    rate_cell,
)
from rematch_git.core.counters import Counters
from rematch_git.core.decision import Decision, Status
from rematch_git.core.decision_rules import RULES
from rematch_git.core.entry import one_line
from rematch_git.core.expect.wording import in_words
from rematch_git.core.predicate import Trigger
from rematch_git.core.report.breakdowns import Group
from rematch_git.core.report.chance import Odds
from rematch_git.core.report.comparison import Direction, WithAndWithout
from rematch_git.core.report.kill_criterion import kept_by_rule
from rematch_git.core.report.summary import Report
from rematch_git.rules.rule import BYTES_PER_TOKEN

_COUNTERS = ("Matched", "Recurrence", "Harm")
_STATUS_TONES: dict[Status, Tone] = {
    Status.KEPT: "good",
    Status.PROVISIONAL: "open",
    Status.DORMANT: "quiet",
    Status.RETIRED: "bad",
}
_FINDINGS = {
    Direction.CLEARLY_LOWER: Cell("lower", "beyond noise", "good"),
    Direction.LOWER: Cell("lower", "within noise"),
    Direction.SAME: Cell("the same"),
    Direction.HIGHER: Cell("higher", "within noise"),
    Direction.CLEARLY_HIGHER: Cell("higher", "beyond noise", "bad"),
    Direction.TOO_FEW: Cell("too few sessions", tone="quiet"),
}
_EXPECTING = "With an expectation: of those with an occasion, also those in which the agent broke it. "


def comparisons(report: Report) -> Iterator[Block]:
    trials = [trial for trial in report.trials if trial.status or trial.with_entry.sessions]
    if not any(trial.with_entry.sessions or not trial.builtin for trial in trials):
        return
    trials.sort(key=lambda trial: ([*_FINDINGS].index(trial.finding), -trial.with_entry.sessions))
    columns = ("Entry and trigger", "Without", "With", "Change", "Finding")
    yield Table(columns, [_comparison(trial) for trial in trials], "<>>><")
    rule = RULES[report.rule]
    if not any((trial.history if rule.controlled else trial.without).sessions for trial in trials):
        yield Prose(rule.without_history)
    motivating = sum(trial.motivating for trial in trials)
    yield Prose(
        "Of the sessions that the trigger hit, those in which you redirected the agent in the entry's class. "
        + (_EXPECTING if any(trial.admission.expect for trial in trials) else "")
        + "Without: history as recorded at the admission, and live sessions that did not get the entry. "
        "The change is in percentage points, with its 95% interval; it is within noise when that includes 0. "
        "Sessions that motivated an entry are left out"
        + (f", among them {motivating:,} live." if motivating else "."),
        method=True,
    )


def _comparison(trial: WithAndWithout) -> list[Cell]:
    change = Cell("")
    if found := trial.change:
        change = Cell(_points(found.estimate), f"{_points(found.low)} to {_points(found.high)}", change=found)
    name = Cell(trial.name, _subject(trial.admission))
    return [name, rate_cell(trial.without), rate_cell(trial.with_entry), change, _FINDINGS[trial.finding]]


def _subject(admission: Decision) -> str:
    if not admission.expect:
        return str(admission.trigger)
    return in_words(admission.expect) + (f" ({admission.trigger})" if admission.trigger != Trigger() else "")


def _points(difference: float) -> str:
    # Near zero the sign decides the finding, so it must not be rounded away.
    return f"{difference * 100:+.{1 if abs(difference) < 0.01 else 0}f}" if difference else "0"


def keeps_by_chance(report: Report) -> Iterator[Block]:
    chance = report.chance
    if not chance.known:
        return
    rows = [_odds(odds) for odds in chance.judged]
    yield Table(("Judged trial", "Clean without it", "Chance of a keep", "Kept"), rows, "<>><")
    rules = {odds.rule for odds in chance.judged}
    method = ["The chance is that of an entry that does nothing; the sum is the figure beside the verdict."]
    method += [rule.useless_kept_method(chance.run) for name, rule in RULES.items() if name in rules]
    yield Prose(" ".join(method), method=True)


def _odds(odds: Odds) -> list[Cell]:
    sessions = odds.trial.without.sessions
    clean = Cell("too few sessions", tone="quiet")
    if odds.clean is not None:
        clean = Cell(f"{percent(odds.clean)} of {sessions:,}")
    keep = Cell("" if odds.keep is None else percent(odds.keep))
    return [Cell(odds.trial.name), clean, keep, Cell("yes" if kept_by_rule(odds.trial) else "no")]


def library(report: Report) -> Iterator[Block]:
    size = report.size
    if not size.entries:
        yield Prose("There are no entries. `rematch add` makes one.")
        return
    statuses = ", ".join(
        f"{size.statuses[status]} {status}" for status in _STATUS_TONES if size.statuses[status]
    )
    cost = "none of them"
    if size.loaded:
        cost = f"{size.loaded}, for about {size.tokens:,} tokens ({size.bytes:,} bytes / {BYTES_PER_TOKEN})"
    yield Prose(
        f"{counted(size.entries, 'entry', 'entries')}: {statuses}. A new session on this branch gets {cost}."
    )
    rows = [
        [
            Cell(trial.name, one_line(trial.admission.text)),
            Cell(status, _standing(trial), tone),
            *_counters(trial.counters),
        ]
        for status, tone in _STATUS_TONES.items()
        for trial in report.trials
        if trial.status is status
    ]
    if rows:
        yield Table(("Entry", "Status", *_COUNTERS), rows, "<<>>>")
    if waiting := size.entries - len(rows):
        yield Prose(f"Not admitted yet, and so not listed: {waiting}. `rematch decide` admits them.")


def _standing(trial: WithAndWithout) -> str:
    if trial.entry and trial.entry.in_place:
        return f"in {trial.entry.in_place}"
    return "built-in" if trial.builtin else "pinned" if trial.pinned else ""


def guards(report: Report) -> Iterator[Block]:
    rows = [
        [Cell(trial.name), Cell(trial.entry.enforcement), Cell(f"{trial.guarded:,}")]
        for trial in report.trials
        if trial.status and trial.entry and trial.entry.enforcement
    ]
    if rows:
        yield Table(("Entry", "Action", "Sessions in which it fired"), rows, "<<>")


def breakdown(title: str, groups: Sequence[Group]) -> Iterator[Block]:
    if not any(group.name for group in groups):
        return
    rows = [
        [
            Cell(group.name) if group.name else Cell("no domain", tone="quiet"),
            Cell(str(group.entries)),
            Cell(str(group.kept)),
            *_counters(group.counters),
        ]
        for group in groups
    ]
    yield Table((title, "Entries", "Kept", *_COUNTERS), rows, "<>>>>>")
    yield Prose("Built-ins aside. A session counts once for each entry that it matched.", method=True)


def _counters(counters: Counters) -> list[Cell]:
    return [Cell(f"{count:,}") for count in (counters.matched, counters.recurrence, counters.harm)]
