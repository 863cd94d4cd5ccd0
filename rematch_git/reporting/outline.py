"""Puts the report's sections in order."""

from rematch_git.auditing.pages import report_changes, report_costs, report_findings, report_opening
from rematch_git.base.times import day
from rematch_git.output.blocks import Block, Document, Notice, Prose, Section
from rematch_git.output.numbers import counted
from rematch_git.reporting import charts, entry_sections, local_sections
from rematch_git.reporting.comparison_sections import comparisons, keeps_by_chance, replays
from rematch_git.reporting.report_data import Report
from rematch_git.reporting.verdict_section import verdict_of

_WITH_HISTORY = (
    "Run `rematch audit` to see which of the rules in your rule files the agent followed in these sessions. "
    "`rematch backtest` shows how rematch would have judged entries in them."
)
_NOTHING_TO_READ = "rematch found no past sessions. Work with your agent here, and then run `rematch audit`."
_WITHOUT_HISTORY = (
    "Run `rematch import --history` to read your past sessions. Do that before you add entries, since an "
    "entry is compared with the past sessions that rematch knew when it was added."
)


def document_of(report: Report) -> Document:
    rules = report_findings(report.audit) if report.audit else []
    cost = [*report_costs(report.audit, report.rule_tokens)]
    sessions = counted(report.criterion.use.sessions, "session")
    return Document(
        f"rematch report: {report.name}",
        [
            *(report_opening(report.audit) if report.audit else ()),
            *_blocks(
                report,
                Section("Your rules", rules, page_only=True),
                Section("What the rule files cost", cost),
            ),
        ],
        f"{day(report.at)}, {sessions} counted, decision rule: {report.rule}",
    )


def _blocks(report: Report, rules: Section, cost: Section) -> list[Block]:
    opening: list[Block] = [verdict_of(report), *map(Notice, report.warnings)]
    local = report.local
    corrections = Section("Corrections that no entry covers", [*local_sections.corrections(local)])
    sessions = Section("Sessions in this clone", [*local_sections.sessions(report)])
    failures = Section("Errors that the agent got stuck on", [*local_sections.failures(local)])
    compared = Section("Mistakes with and without each entry", [*comparisons(report)])
    library = Section("Your entries", [*entry_sections.library(report)])
    replayed = Section("Replays", [*replays(report)])
    tracked = Section("Tracked rules", [*entry_sections.tracked_rules(report)])
    changed = report_changes(report.audit)
    if not report.criterion.use.sessions:  # nothing is counted yet, so what past sessions show comes first
        first = _NOTHING_TO_READ if report.audit and not report.audit.can_import else _WITHOUT_HISTORY
        advice = Section("What to do next", [Prose(_WITH_HISTORY if local else first)])
        from_history = [sessions, corrections, failures]
        return [rules, *opening, changed, tracked, replayed, cost, *from_history, compared, library, advice]
    return [
        *opening,
        changed,
        compared,
        tracked,
        replayed,
        Section("Recurrence by week", [*charts.recurrence(report)]),
        Section("Each entry over time", [*charts.lives(report)]),
        corrections,
        library,
        rules,
        cost,
        Section("Could an entry have been kept by chance?", [*keeps_by_chance(report)]),
        Section("Entries that warn or block", [*entry_sections.guards(report)]),
        Section("By model family", [*entry_sections.breakdown("Family", report.families)]),
        Section("By model", [*entry_sections.by_model(report)]),
        Section("By domain", [*entry_sections.breakdown("Domain", report.domains)]),
        sessions,
        failures,
    ]
