"""The charts on the report's page."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime

from rematch_git.base.statistics import Rate
from rematch_git.base.times import day
from rematch_git.entries.decision import Status
from rematch_git.output.blocks import Chart
from rematch_git.output.charts import Axis, Legend, Share, Timeline, Timelines, timeline, weekly
from rematch_git.reporting.comparison import WithAndWithout, recurrence_with
from rematch_git.reporting.entry_sections import STATUS_TONES
from rematch_git.reporting.local_figures import Local
from rematch_git.reporting.report_data import Report

_MATCHES = Legend("Matched sessions", "With recurrence", "Trial began")
_SESSIONS = Legend("Sessions", "You corrected the agent", "Trial began")


def recurrence(report: Report) -> Iterator[Chart]:
    if any(week.with_entry.sessions for week in report.weeks):
        shares = _shares((week.monday, week.with_entry) for week in report.weeks)
        yield Chart(
            weekly(_MATCHES, shares, _axis(report), _admissions(report)),
            "A session counts once for each entry that it matched. Built-in entries are left out, and so are "
            "the sessions that led you to write an entry.",
        )


def corrected_sessions(report: Report, local: Local) -> Chart:
    shares = _shares(local.by_week)
    return Chart(weekly(_SESSIONS, shares, Axis.over([*shares], report.at.date()), _admissions(report)))


def lives(report: Report) -> Iterator[Chart]:
    if report.trials:
        axis, tones = _axis(report), {status.value: tone for status, tone in STATUS_TONES.items()}
        yield Chart(
            Timelines(_MATCHES, axis, tones, timelines(report, axis)),
            "The band shows the entry's status. Each row's columns have their own scale.",
        )


def timelines(report: Report, axis: Axis) -> list[Timeline]:
    """Make a timeline for each trial, oldest first.

    An earlier trial ends where the entry's next one begins.
    """
    ordered = sorted(report.trials, key=lambda trial: trial.admission.at)
    found = []
    for place, trial in enumerate(ordered):
        by_week = trial.tallies.by_week.items()
        shares = _shares((date.fromisoformat(monday), recurrence_with(tally)) for monday, tally in by_week)
        later = (t.admission.at for t in ordered[place + 1 :] if t.admission.entry == trial.admission.entry)
        end = report.at if trial.status else next(later, report.at)
        detail = trial.status or ("earlier trial" if trial.entry else "no file on this branch")
        found.append(timeline(trial.name, detail, _stages(trial), end, shares, axis))
    return found


def _stages(trial: WithAndWithout) -> list[tuple[datetime, str, str]]:
    steps = [(trial.admission.at, trial.admission.status, trial.admission.because)]
    for decision in trial.decisions[1:]:
        # A weaker decision from another clone does not change the status.
        if decision.status.strength > steps[-1][1].strength:
            steps.append((decision.at, decision.status, decision.because))
    if trial.replaced:
        steps.append(
            (max(trial.replaced.at, steps[-1][0]), Status.DORMANT, f"replaced by {trial.replaced.entry}")
        )
    return [(at, status.value, f"{day(at)}: {status}, {because}") for at, status, because in steps]


def _admissions(report: Report) -> list[tuple[datetime, str]]:
    """One event for each day on which trials began."""
    by_day: dict[str, list[WithAndWithout]] = {}
    for trial in sorted(report.trials, key=lambda trial: trial.admission.at):
        if not trial.builtin:
            by_day.setdefault(day(trial.admission.at), []).append(trial)
    return [
        (trials[0].admission.at, f"{when}: {', '.join(trial.name for trial in trials)}")
        for when, trials in by_day.items()
    ]


def _axis(report: Report) -> Axis:
    today = report.at.date()
    admitted = [trial.admission.at.date() for trial in report.trials]
    return Axis.over([today, *admitted, *(week.monday for week in report.weeks)], today)


def _shares(rates: Iterable[tuple[date, Rate]]) -> dict[date, Share]:
    return {monday: Share(rate.count, rate.sessions) for monday, rate in rates}
