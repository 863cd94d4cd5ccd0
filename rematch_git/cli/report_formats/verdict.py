"""The verdict and its reasons, in words."""

from collections.abc import Sequence

from rematch_git.cli.report_formats.document import Cell, Reason, counted
from rematch_git.core.report.comparison import SESSIONS_IN_ARM, Direction, WithAndWithout
from rematch_git.core.report.kill_criterion import (
    DAYS_SINCE_FIRST,
    DAYS_USED,
    MATCHES_FOR_KEEP,
    ReportVerdict,
    Use,
)
from rematch_git.core.report.summary import Report

TOO_FEW = "Too few sessions"
_NAMED = 3


def verdict_of(report: Report) -> Cell:
    criterion = report.criterion
    if criterion.verdict is ReportVerdict.CONTINUE:
        signs = [
            *["the policy has kept an entry"] * bool(criterion.kept),
            *["recurrence is lower with an entry than without it"] * bool(criterion.fallen),
        ]
        advice = ", and ".join(signs).capitalize() + "."
        if not any(trial.finding is Direction.CLEARLY_LOWER for trial in criterion.fallen):
            advice += " That is reason to go on, but it could still be chance."
        return Cell("continue", advice, "good")
    if criterion.verdict is ReportVerdict.STOP:
        advice = (
            "Six weeks of daily use have kept no entry and shown no fall in recurrence. Go back to the plain "
            "agent and write skills by hand. `rematch export --all` puts your lessons in AGENTS.md, and "
            "`rematch trace` and `rematch why` still work."
        )
        return Cell("stop", advice, "bad")
    if not criterion.use.sessions:
        return Cell(
            "too early", "No live session has been counted yet. Work with your agent as usual.", "open"
        )
    return Cell("too early", "Nothing shows a gain yet, and it is too soon to give up.", "open")


def reasons_for(report: Report) -> list[Reason]:
    return [_keeps(report), _chance(report), _fall(report), _use(report.criterion.use)]


def _keeps(report: Report) -> Reason:
    question = "Has the policy kept an entry?"
    kept, still = report.criterion.kept, report.criterion.still_kept
    if not kept:
        return Reason(
            question, "No", f"A keep on {MATCHES_FOR_KEEP} or more matches counts, built-ins aside."
        )
    detail = f"{len(kept)} kept ({_names(kept)}), {len(still)} still kept."
    return Reason(question, "Yes", detail, "good")


def _chance(report: Report) -> Reason:
    question = "How many keeps would chance alone give?"
    chance = report.chance
    if not chance.judged:
        return Reason(question, TOO_FEW, "The policy has not judged an entry yet, built-ins aside.", "quiet")
    needed = f"{SESSIONS_IN_ARM} matching sessions without the entry"
    if chance.keeps is None:
        return Reason(question, TOO_FEW, f"No judged trial has {needed} to estimate it from.", "quiet")
    detail = (
        f"That is for {counted(len(chance.known), 'judged trial')}, of which the policy kept {chance.kept}."
    )
    if unknown := len(chance.judged) - len(chance.known):
        detail += f" Left out for want of {needed}: {unknown} more."
    return Reason(question, "Under 0.1" if chance.keeps < 0.1 else f"About {chance.keeps:.1f}", detail)


def _fall(report: Report) -> Reason:
    question = "Has recurrence fallen for any trigger?"
    compared = [trial for trial in report.trials if trial.finding is not Direction.TOO_FEW]
    if not compared:
        detail = f"A trigger needs {SESSIONS_IN_ARM} matching sessions with its entry and as many without."
        return Reason(question, TOO_FEW, detail, "quiet")
    fallen = report.criterion.fallen
    detail = f"Lower for {len(fallen)} of {len(compared)} with enough sessions"
    if not fallen:
        return Reason(question, "No", f"{detail}.")
    clear = sum(trial.finding is Direction.CLEARLY_LOWER for trial in fallen)
    return Reason(question, "Yes", f"{detail} ({_names(fallen)}), {clear or 'none'} beyond noise.", "good")


def _use(use: Use) -> Reason:
    question = "Has it had six weeks of daily use?"
    since, used = counted(use.days_since_first, "day"), counted(use.days_used, "day")
    if use.long_enough:
        return Reason(question, "Yes", f"It is {since} since the first live session, and {used} had one.")
    if not use.first:
        detail = (
            f"That takes {DAYS_SINCE_FIRST} days from the first live session, {DAYS_USED} of them with one."
        )
        return Reason(question, "Not yet", detail, "quiet")
    detail = (
        f"It is {since} since the first live session ({DAYS_SINCE_FIRST} needed), and {used} had one "
        f"({DAYS_USED} needed). Daily use gets there on {use.earliest_stop}."
    )
    return Reason(question, "Not yet", detail, "quiet")


def _names(trials: Sequence[WithAndWithout]) -> str:
    more = f" and {len(trials) - _NAMED} more" if len(trials) > _NAMED else ""
    own_first = sorted(trials, key=lambda trial: trial.builtin)[:_NAMED]
    return ", ".join(f"built-in {t.name}" if t.builtin else t.name for t in own_first) + more
