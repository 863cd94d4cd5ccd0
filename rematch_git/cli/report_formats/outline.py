"""The order in which a report says things."""

from rematch_git.cli.report_formats import in_place_sections, local_sections, rule_sections, shared_sections
from rematch_git.cli.report_formats.document import Document, Figure, Prose, Section, counted
from rematch_git.cli.report_formats.replay_section import replays
from rematch_git.cli.report_formats.verdict import reasons_for, verdict_of
from rematch_git.core.report.summary import Report
from rematch_git.core.times import day

_WITH_HISTORY = (
    "`rematch audit` holds the rule files that you already have against these sessions, and "
    "`rematch backtest` shows how the policy would judge entries on them."
)
_WITHOUT_HISTORY = (
    "`rematch import --history` reads your past sessions. Run it before you add entries: they are compared "
    "with the history that is there when they are admitted."
)


def document_of(report: Report) -> Document:
    live = counted(report.criterion.use.sessions, "live session")
    return Document(
        title=f"rematch report: {report.name}",
        subtitle=f"{day(report.at)}, {live}, rule: {report.rule}",
        verdict=verdict_of(report),
        reasons=reasons_for(report),
        warnings=report.warnings,
        sections=[section for section in _sections(report) if section.blocks],
    )


def _sections(report: Report) -> list[Section]:
    local = report.local
    corrections = Section(
        "Corrections that no entry covers", [*local_sections.corrections(local)] if local else []
    )
    sessions = Section("Sessions in this clone", [*local_sections.sessions(local)] if local else [])
    failures = Section(
        "Errors that the agent got stuck on", [*local_sections.failures(local)] if local else []
    )
    comparisons = Section("Recurrence with and without each entry", [*shared_sections.comparisons(report)])
    library = Section("Library", [*shared_sections.library(report)])
    rules = Section("Your rules", [*rule_sections.findings(report)], opens=not report.criterion.use.sessions)
    cost = Section("What the rule files cost", [*rule_sections.cost(report)])
    replayed = Section("Replays", [*replays(report)])
    tracked = Section("Rules tracked in place", [*in_place_sections.rules_in_place(report)])
    if not report.criterion.use.sessions:
        first_steps = _WITH_HISTORY if local else _WITHOUT_HISTORY
        next_steps = Section("Next", [Prose(first_steps)])
        return [
            rules,
            tracked,
            replayed,
            cost,
            sessions,
            corrections,
            failures,
            comparisons,
            library,
            next_steps,
        ]
    matched = any(week.with_entry.sessions for week in report.weeks)
    return [
        comparisons,
        tracked,
        replayed,
        Section("Recurrence by week", [Figure("recurrence")] if matched else []),
        Section("Each entry's life", [Figure("lives")] if report.trials else []),
        corrections,
        library,
        rules,
        cost,
        Section("Keeps by chance", [*shared_sections.keeps_by_chance(report)]),
        Section("Guards", [*shared_sections.guards(report)]),
        Section("By model family", [*shared_sections.breakdown("Family", report.families)]),
        Section("By model", [*in_place_sections.by_model(report)]),
        Section("By domain", [*shared_sections.breakdown("Domain", report.domains)]),
        sessions,
        failures,
    ]
