"""The sections that list entries and their counters. Counters come from Git, so every clone has the same."""

from collections.abc import Iterator, Sequence

from rematch_git.entries.counters import COUNTERS_EXPLAINED, Counters
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import one_line
from rematch_git.output.blocks import Block, Cell, Prose, Table, Tone
from rematch_git.output.numbers import counted
from rematch_git.reporting.breakdowns import Group
from rematch_git.reporting.comparison import WithAndWithout
from rematch_git.reporting.report_data import Report

_COUNTERS = ("Matched", "Recurrence", "Harm")
STATUS_TONES: dict[Status, Tone] = {
    Status.KEPT: "good",
    Status.PROVISIONAL: "open",
    Status.DORMANT: "quiet",
    Status.RETIRED: "bad",
}
_STATUSES_EXPLAINED = (
    "A provisional entry is on trial, and a kept one has passed. The agent no longer gets an entry that is "
    "retired (it failed) or dormant (it had no result, or was replaced)."
)
_FINDING_TONES: dict[str, Tone] = {"ignored": "bad", "works": "good"}


def library(report: Report) -> Iterator[Block]:
    size = report.size
    if not size.entries:
        yield Prose("There are no entries. `rematch add` makes one.")
        return
    statuses = ", ".join(
        f"{size.statuses[status]} {status}" for status in STATUS_TONES if size.statuses[status]
    )
    cost = "none of them"
    if size.loaded:
        cost = f"{size.loaded} of them, which costs about {size.tokens:,} tokens"
    yield Prose(
        f"You have {counted(size.entries, 'entry', 'entries')}: {statuses}. "
        f"In a new session on this branch, the agent gets {cost}."
    )
    rows = [
        [
            Cell(trial.name, one_line(trial.admission.text)),
            Cell(status, _standing(trial), tone),
            *_counters(trial.counters),
        ]
        for status, tone in STATUS_TONES.items()
        for trial in report.trials
        if trial.status is status
    ]
    if rows:
        yield Table(("Entry", "Status", *_COUNTERS), rows, "<<>>>")
        yield Prose(f"{_STATUSES_EXPLAINED} {COUNTERS_EXPLAINED}", method=True)
    if waiting := size.entries - len(rows):
        yield Prose(
            f"The table leaves out {counted(waiting, 'new entry', 'new entries')} whose trial has not begun. "
            "Run `rematch decide` to begin it."
        )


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
        yield Table(("Entry", "Action", "Sessions in which it acted"), rows, "<<>")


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
    yield Prose(
        "Built-in entries are left out. A session counts once for each entry that it matched.", method=True
    )


def tracked_rules(report: Report) -> Iterator[Block]:
    records = {(record.entry, record.source): record for record in report.team}
    is_shared = any(record.shared for record in report.team)
    rows = []
    for name, each in report.in_place.items():
        rule, advice, record = each.rule, each.advice, records.get((name, each.rule.file))
        finding = Cell(advice.finding, tone=_FINDING_TONES.get(advice.finding, "open"))
        before, since = (record.before, record.since) if record else (advice.before, advice.since)
        cells = [Cell(str(before) if before.sessions else ""), Cell(str(since))]
        if is_shared:
            total = before.sessions + since.sessions
            cells.append(Cell(f"{record.own.sessions:,} of {total:,}" if record else ""))
        state = finding if rule.state == "held" else Cell(rule.state, tone="bad")
        rows.append([Cell(name, rule.place), *cells, state])
    if rows:
        counts = ("Broken before", "Broken since", *(["In this clone"] if is_shared else []))
        yield Table(("Entry", *counts, "Finding"), rows, f"<{'>' * len(counts)}<")
        yield Prose(
            "These are the sessions in which a rule applied, before and since it was written: those that "
            "were counted, those shared with `rematch audit --share`, and this clone's. Each counts once. "
            "Models and tasks may have changed too. `rematch why ID` says what to do about a rule.",
            method=True,
        )


def by_model(report: Report) -> Iterator[Block]:
    rows = [
        [Cell(name), Cell(model), *_counters(counters)]
        for name, models in report.model_names.items()
        if len(models) > 1
        for model, counters in models.items()
    ]
    if rows:
        yield Table(("Entry", "Model", "Matched", "Recurrence", "Harm"), rows, "<<>>>")
        yield Prose(
            "This lists the entries that several models had. The models also had different tasks.",
            method=True,
        )


def _counters(counters: Counters) -> list[Cell]:
    return [Cell(f"{count:,}") for count in (counters.matched, counters.recurrence, counters.harm)]
