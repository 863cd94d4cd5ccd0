"""A report as one web page that needs no network and no script."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rematch_git.cli.audit_formats.cards import CAUTION, by_urgency, cards_of
from rematch_git.cli.audit_formats.summary import basis, headline
from rematch_git.cli.escaping import terminal_text
from rematch_git.cli.report_formats import charts
from rematch_git.cli.report_formats.document import percent, spans
from rematch_git.cli.report_formats.outline import document_of
from rematch_git.core.report.summary import Report

_RULES_DRAWN = 8


def page_of(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(spans=spans, percent=percent, kind=lambda block: type(block).__name__)
    return environment.get_template("page.html").render(
        document=document_of(report), figures=_figures(report)
    )


def _figures(report: Report) -> dict[str, object]:
    today = report.at.date()
    admitted = [trial.admission.at.date() for trial in report.trials]
    axis = charts.Axis.over([today, *admitted, *(week.monday for week in report.weeks)], today)
    figures: dict[str, object] = {
        "axis": axis,
        "recurrence": charts.weekly({w.monday: w.with_entry for w in report.weeks}, axis, report.trials),
        "lives": charts.lives(report.trials, axis, report.at),
    }
    if report.local:
        redirected = dict(report.local.by_week)
        figures["sessions"] = charts.weekly(redirected, charts.Axis.over([*redirected], today), report.trials)
    if audit := report.audit:
        found = cards_of(audit)
        cards = [found[at] for at in sorted(by_urgency(found)[:_RULES_DRAWN])]
        figures["rules"] = {
            "headline": headline(audit),
            "basis": basis(audit),
            "cards": cards,
            "caution": CAUTION,
        }
    return figures


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.2f}"
    # Control characters could reorder the text, or steer the terminal of someone who prints the file.
    return terminal_text(value) if isinstance(value, str) and not isinstance(value, Markup) else value
