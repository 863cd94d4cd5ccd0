"""The results of replays, in a report."""

from collections.abc import Iterator

from rematch_git.cli.report_formats.document import Block, Cell, Prose, Table, Tone
from rematch_git.core.replay.shown import Shown
from rematch_git.core.replay.verdicts import ReplayVerdict
from rematch_git.core.report.summary import Report

_TONES: dict[ReplayVerdict, Tone] = {
    ReplayVerdict.HELPS: "good",
    ReplayVerdict.HURTS: "bad",
    ReplayVerdict.IGNORED: "bad",
}
_METHOD = (
    "Runs that broke it, of those with an occasion: the latest `rematch replay` for each model. "
    "They move no counter, and are no part of the verdict."
)


def replays(report: Report) -> Iterator[Block]:
    if report.replays:
        yield Table(("Lesson", "Result", "With", "Without", "Next"), [*map(_row, report.replays)], "<<>><")
        yield Prose(_METHOD, method=True)


def _row(each: Shown) -> list[Cell]:
    result = Cell(each.headline, tone="quiet" if each.outdated else _TONES.get(each.verdict, "open"))
    arms = [Cell(str(each.given)), Cell(str(each.control))]
    return [Cell(each.name, each.setting), result, *arms, Cell(each.advice, each.command)]
