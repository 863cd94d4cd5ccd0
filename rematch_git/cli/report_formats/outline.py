"""The order in which a report says things."""

from rematch_git.cli.report_formats.document import Document, counted
from rematch_git.cli.report_formats.local_sections import local_sections
from rematch_git.cli.report_formats.shared_sections import shared_sections
from rematch_git.cli.report_formats.verdict import reasons_for, verdict_of
from rematch_git.core.report.summary import Report
from rematch_git.core.times import day


def document_of(report: Report) -> Document:
    live = report.criterion.use.sessions
    shared = shared_sections(report)
    local = local_sections(report.local) if report.local else []
    sections = [*shared, *local] if live else [*local, *shared]
    return Document(
        title=f"rematch report: {report.name}",
        subtitle=f"{day(report.at)}, {counted(live, 'live session')}, rule: {report.rule}",
        verdict=verdict_of(report),
        reasons=reasons_for(report),
        warnings=report.warnings,
        sections=[section for section in sections if section.blocks],
    )
