"""A report as JSON. Scripts rely on these names: add fields, never change one."""

from dataclasses import asdict
from typing import Any

from rematch_git.base.statistics import Rate
from rematch_git.base.times import iso
from rematch_git.output.spans import line_of
from rematch_git.reporting.breakdowns import Group
from rematch_git.reporting.comparison import WithAndWithout
from rematch_git.reporting.kill_criterion import DAYS_SINCE_FIRST, DAYS_USED
from rematch_git.reporting.local_figures import Local, Quote
from rematch_git.reporting.report_data import Report
from rematch_git.reporting.verdict_section import verdict_of

Fields = dict[str, Any]


def fields_of(report: Report) -> Fields:
    criterion, use, size = report.criterion, report.criterion.use, report.size
    verdict = verdict_of(report)
    return {
        "format": 1,
        "verdict": criterion.verdict.value,
        "advice": line_of(verdict.advice),
        "reasons": [f"{each.question} {each.answer}. {line_of(each.detail)}" for each in verdict.answers],
        "warnings": list(report.warnings),
        "at": iso(report.at),
        "rule": report.rule,
        "kept": [trial.name for trial in criterion.kept],
        "still_kept": [trial.name for trial in criterion.still_kept],
        "fallen": [trial.name for trial in criterion.fallen],
        "chance": {
            "keeps": _rounded(report.chance.keeps),
            "trials": [
                {"name": o.trial.name, "rule": o.rule, "clean": _rounded(o.clean), "keep": _rounded(o.keep)}
                for o in report.chance.judged
            ],
        },
        "use": {
            "sessions": use.sessions,
            "first": use.first and use.first.isoformat(),
            "days_since_first": use.days_since_first,
            "days_used": use.days_used,
            "missing": {
                "days_since_first": max(0, DAYS_SINCE_FIRST - use.days_since_first),
                "days_used": max(0, DAYS_USED - use.days_used),
            },
        },
        "triggers": [_trial(trial) for trial in report.trials],
        "replays": list(report.replays),
        "families": [_group(group) for group in report.families],
        "model_names": report.model_names,
        "in_place": report.in_place,
        "team": report.team,
        "domains": [_group(group) for group in report.domains],
        "weeks": [
            {"monday": week.monday.isoformat(), "with": _arm(week.with_entry), "without": _arm(week.without)}
            for week in report.weeks
        ],
        "library": {
            "entries": size.entries,
            **{status.value: count for status, count in size.statuses.items()},
            "builtin": size.builtin,
            "loaded": size.loaded,
            "bytes": size.bytes,
            "tokens": size.tokens,
        },
        "rule_files": {"tokens_per_session": dict(report.rule_tokens)},
        "local": report.local and _local(report.local),
    }


def _trial(trial: WithAndWithout) -> Fields:
    admission, change = trial.admission, trial.change
    return {
        "name": trial.name,
        "id": admission.entry,
        "version": admission.version,
        "round": admission.round,
        "status": trial.status and trial.status.value,
        "builtin": trial.builtin,
        "text": admission.text,
        "trigger": {"stems": list(admission.trigger.stems), "paths": list(admission.trigger.paths)},
        "expect": admission.expect and admission.expect.fields(),
        **asdict(trial.counters),
        "broken": trial.broken,
        "with": _arm(trial.with_entry),
        "without": {**_arm(trial.without), "history": _arm(trial.history), "live": _arm(trial.live_without)},
        "motivating": trial.motivating,
        "change": change and {name: _rounded(value) for name, value in asdict(change).items()},
        "finding": trial.finding.value,
        "guarded": trial.guarded,
        "life": [{"status": d.status.value, "at": iso(d.at), "because": d.because} for d in trial.decisions],
    }


def _local(local: Local) -> Fields:
    overall = {name: value for name, value in asdict(local.overall).items() if name != "name"}
    return {
        **overall,
        "stored": local.stored,
        "first": iso(local.first),
        "last": iso(local.last),
        "hosts": dict(local.hosts),
        "inputs": local.inputs,
        "redirects": local.redirects,
        "lengths": [asdict(part) for part in local.by_length],
        "families": [asdict(part) for part in local.by_family],
        "models": [asdict(part) for part in local.by_model],
        "weeks": [
            {"monday": monday.isoformat(), "sessions": rate.sessions, "redirected": rate.count}
            for monday, rate in local.by_week
        ],
        "corrections": [_quote(quote) for quote in (*local.repeated, *local.single)],
        "errors": [_quote(quote) for quote in local.failures],
    }


def _quote(quote: Quote) -> Fields:
    return {"text": quote.text, "sessions": quote.sessions, "last": iso(quote.last)}


def _group(group: Group) -> Fields:
    return {
        "name": group.name or None,
        "entries": group.entries,
        "kept": group.kept,
        **asdict(group.counters),
    }


def _arm(rate: Rate) -> Fields:
    return {"sessions": rate.sessions, "recurrence": rate.count}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
