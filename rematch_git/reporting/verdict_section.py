"""The report's opening section: the verdict, and the four questions that it rests on."""

from collections.abc import Sequence

from rematch_git.entries.deciding.arms import SESSIONS_IN_ARM
from rematch_git.output.blocks import Answer, Verdict
from rematch_git.output.numbers import counted
from rematch_git.reporting.comparison import Direction, WithAndWithout
from rematch_git.reporting.kill_criterion import (
    DAYS_SINCE_FIRST,
    DAYS_USED,
    MATCHES_FOR_KEEP,
    ReportVerdict,
    Use,
)
from rematch_git.reporting.report_data import Report

_TOO_FEW = "Too few sessions"
_NAMED = 3


def verdict_of(report: Report) -> Verdict:
    criterion = report.criterion
    answers = [_keeps(report), _chance(report), _fall(report), _use(criterion.use)]
    if criterion.verdict is ReportVerdict.CONTINUE:
        signs = ["At least one of your entries has passed its trial."] if criterion.kept else []
        if criterion.fallen:
            signs.append("The agent makes a mistake less often with an entry than without it.")
        if not any(trial.finding is Direction.CLEARLY_LOWER for trial in criterion.fallen):
            signs.append("That is a reason to go on, but it could still be chance.")
        return Verdict("continue", " ".join(signs), "good", answers)
    if criterion.verdict is ReportVerdict.STOP:
        advice = (
            "After six weeks of daily use, no entry of yours has passed its trial, and no mistake has become "
            "rarer. You can go back to writing rules by hand: `rematch export --all` copies your entries "
            "to AGENTS.md. `rematch trace` and `rematch why` will still work."
        )
        return Verdict("stop", advice, "bad", answers)
    advice = "No entry shows a gain yet, but it is too soon to give up."
    if not criterion.use.sessions:
        advice = "rematch has not counted a new session yet. Work with your agent as usual."
    return Verdict("too early", advice, "open", answers)


def _keeps(report: Report) -> Answer:
    question = "Has an entry passed its trial?"
    kept, still = report.criterion.kept, report.criterion.still_kept
    if not kept:
        detail = (
            "An entry passes when rematch decides to keep it, after it applied in at least "
            f"{MATCHES_FOR_KEEP} sessions. Built-in entries do not count."
        )
        return Answer(question, "No", detail)
    detail = f"rematch decided to keep {counted(len(kept), 'entry', 'entries')} ({_names(kept)})."
    if ended := len(kept) - len(still):
        detail += f" Since then, {ended} of them changed or went out of use."
    return Answer(question, "Yes", detail, "good")


def _chance(report: Report) -> Answer:
    question = "How many would pass by chance alone?"
    chance = report.chance
    if not chance.judged:
        return Answer(question, _TOO_FEW, "rematch has not judged any of your own entries yet.", "quiet")
    needed = f"{SESSIONS_IN_ARM} similar sessions without the entry"
    if chance.keeps is None:
        return Answer(
            question, _TOO_FEW, f"An estimate needs {needed}, and no judged entry has them.", "quiet"
        )
    judged = counted(len(chance.known), "entry", "entries")
    detail = f"That is out of {judged} that rematch judged. It really kept {chance.kept or 'none'}."
    if unknown := len(chance.judged) - len(chance.known):
        detail += f" This leaves out {unknown} more, since an estimate needs {needed}."
    return Answer(question, "Under 0.1" if chance.keeps < 0.1 else f"About {chance.keeps:.1f}", detail)


def _fall(report: Report) -> Answer:
    question = "Is a mistake rarer with its entry than without?"
    compared = [trial for trial in report.trials if trial.finding is not Direction.TOO_FEW]
    if not compared:
        detail = f"To tell, rematch needs {SESSIONS_IN_ARM} sessions with the entry and as many without it."
        return Answer(question, _TOO_FEW, detail, "quiet")
    fallen = report.criterion.fallen
    among = f"{counted(len(compared), 'entry', 'entries')} with enough sessions"
    if not fallen:
        return Answer(question, "No", f"rematch compared {among}.")
    clear = sum(trial.finding is Direction.CLEARLY_LOWER for trial in fallen)
    detail = f"It is rarer for {len(fallen)} of {among} ({_names(fallen)}). "
    detail += (
        f"For {clear} of them, the drop is unlikely to be chance." if clear else "The drop could be chance."
    )
    return Answer(question, "Yes", detail, "good")


def _use(use: Use) -> Answer:
    question = "Has rematch had six weeks of daily use?"
    so_far = (
        f"The first counted session was {counted(use.days_since_first, 'day')} ago, and you have had "
        f"sessions on {counted(use.days_used, 'day')}."
    )
    if use.long_enough:
        return Answer(question, "Yes", so_far)
    needed = f"It takes {DAYS_SINCE_FIRST} days, with a session on {DAYS_USED} of them."
    if use.first:
        needed += f" {so_far} With daily use, you get there on {use.earliest_stop}."
    return Answer(question, "Not yet", needed, "quiet")


def _names(trials: Sequence[WithAndWithout]) -> str:
    more = f" and {len(trials) - _NAMED} more" if len(trials) > _NAMED else ""
    own_first = sorted(trials, key=lambda trial: trial.builtin)[:_NAMED]
    return ", ".join(f"built-in {t.name}" if t.builtin else t.name for t in own_first) + more
