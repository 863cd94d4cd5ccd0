"""The sections that compare sessions, or replayed runs, with an entry and without it."""

from collections.abc import Iterator, Sequence

from rematch_git.base.statistics import Rate
from rematch_git.entries.deciding.decision_rules import RULES
from rematch_git.entries.decision import Decision
from rematch_git.entries.replay_results.verdicts import ReplayVerdict
from rematch_git.expectations.wording import in_words
from rematch_git.output.blocks import Block, Cell, Prose, Table, Tone
from rematch_git.output.charts import Interval
from rematch_git.output.numbers import percent
from rematch_git.replaying.shown_result import Shown
from rematch_git.reporting.chance import Odds
from rematch_git.reporting.comparison import Direction, WithAndWithout
from rematch_git.reporting.kill_criterion import kept_by_rule
from rematch_git.reporting.report_data import Report
from rematch_git.sessions.predicate import Trigger

_FINDINGS = {
    Direction.CLEARLY_LOWER: Cell("lower", "unlikely by chance", "good"),
    Direction.LOWER: Cell("lower", "could be chance"),
    Direction.SAME: Cell("the same"),
    Direction.HIGHER: Cell("higher", "could be chance"),
    Direction.CLEARLY_HIGHER: Cell("higher", "unlikely by chance", "bad"),
    Direction.TOO_FEW: Cell("too few sessions", tone="quiet"),
}
_REPLAY_TONES: dict[ReplayVerdict, Tone] = {
    ReplayVerdict.HELPS: "good",
    ReplayVerdict.HURTS: "bad",
    ReplayVerdict.IGNORED: "bad",
}


def comparisons(report: Report) -> Iterator[Block]:
    trials = [trial for trial in report.trials if trial.status or trial.with_entry.sessions]
    if not any(trial.with_entry.sessions or not trial.builtin for trial in trials):
        return
    trials.sort(key=lambda trial: ([*_FINDINGS].index(trial.finding), -trial.with_entry.sessions))
    columns = ("Entry and when it applies", "Without", "With", "Change", "Finding")
    yield Table(columns, [_comparison(trial) for trial in trials], "<>>><")
    rule = RULES[report.rule]
    if not any((trial.history if rule.controlled else trial.without).sessions for trial in trials):
        yield Prose(rule.without_history)
    yield Prose(_method(trials), method=True)


def _method(trials: Sequence[WithAndWithout]) -> str:
    mistake = "you had to correct the agent on that subject"
    if any(trial.admission.expect for trial in trials):
        mistake += ", or its tool calls broke what the entry expects"
    motivating = sum(trial.motivating for trial in trials)
    return (
        f'"2 of 9" means that the entry applied to 9 sessions, and that in 2 of them {mistake}. '
        '"Without" counts the sessions from before you added the entry, and later ones that did not get it. '
        "The change is in percentage points, above its 95% confidence interval. It could be chance if that "
        "interval includes 0. Sessions that led you to write an entry are left out"
        + (f", among them {motivating:,} from after it was added." if motivating else ".")
    )


def _rate(rate: Rate) -> Cell:
    if not rate.sessions:
        return Cell("none", tone="quiet")
    return Cell(f"{rate.count:,} of {rate.sessions:,}", percent(rate.share))


def _comparison(trial: WithAndWithout) -> list[Cell]:
    change = Cell("")
    if found := trial.change:
        interval = Interval(found.estimate, found.low, found.high)
        change = Cell(
            _points(found.estimate), f"{_points(found.low)} to {_points(found.high)}", interval=interval
        )
    name = Cell(trial.name, _subject(trial.admission))
    return [name, _rate(trial.without), _rate(trial.with_entry), change, _FINDINGS[trial.finding]]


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
    yield Table(("Entry", "Went well without it", "Chance if useless", "Kept"), rows, "<>><")
    rules = {odds.rule for odds in chance.judged}
    method = [
        "An entry that does nothing can still be kept, if its first sessions happen to go well. The third "
        "column says how likely that was, and its sum is the number under the verdict."
    ]
    method += [rule.useless_kept_method(chance.run) for name, rule in RULES.items() if name in rules]
    yield Prose(" ".join(method), method=True)


def _odds(odds: Odds) -> list[Cell]:
    sessions = odds.trial.without.sessions
    clean = Cell("too few sessions", tone="quiet")
    if odds.clean is not None:
        clean = Cell(f"{percent(odds.clean)} of {sessions:,}")
    keep = Cell("" if odds.keep is None else percent(odds.keep))
    return [Cell(odds.trial.name), clean, keep, Cell("yes" if kept_by_rule(odds.trial) else "no")]


def replays(report: Report) -> Iterator[Block]:
    if report.replays:
        yield Table(
            ("Rule or entry", "Result", "With", "Without", "What to do"),
            [*map(_replay, report.replays)],
            "<<>><",
        )
        yield Prose(
            "A replay runs the agent on the same tasks with a rule and without it. The numbers say how many "
            "runs broke the rule, of those in which it applied. This is the latest `rematch replay` for each "
            "model. Replays do not change the counters or the verdict.",
            method=True,
        )


def _replay(each: Shown) -> list[Cell]:
    result = Cell(each.headline, tone="quiet" if each.outdated else _REPLAY_TONES.get(each.verdict, "open"))
    arms = [Cell(str(each.given)), Cell(str(each.control))]
    return [Cell(each.name, each.setting), result, *arms, Cell(each.advice, each.command)]
