"""The live counters of rules in place, and of any entry that several models had."""

from collections.abc import Iterator
from dataclasses import astuple

from rematch_git.cli.report_formats.document import Block, Cell, Prose, Table, Tone
from rematch_git.core.report.summary import Report

_TONES: dict[str, Tone] = {"ignored": "bad", "works": "good"}


def rules_in_place(report: Report) -> Iterator[Block]:
    rows = []
    for name, each in report.in_place.items():
        rule, advice = each.rule, each.advice
        finding = Cell(advice.finding, tone=_TONES.get(advice.finding, "open"))
        before = Cell(str(advice.before) if advice.before.sessions else "")
        state = finding if rule.state == "held" else Cell(rule.state, tone="bad")
        rows.append([Cell(name, rule.place), before, Cell(str(advice.since)), state])
    if rows:
        yield Table(("Entry", "Broken before", "Since tracked", "Finding"), rows, "<>><")
        yield Prose(
            "Before: sessions from before the rule was written, which is no experiment. A finding is advice, "
            "and `rematch why ID` says what to do.",
            method=True,
        )


def by_model(report: Report) -> Iterator[Block]:
    rows = [
        [Cell(name), Cell(model), *(Cell(f"{count:,}") for count in astuple(counters))]
        for name, models in report.model_names.items()
        if len(models) > 1
        for model, counters in models.items()
    ]
    if rows:
        yield Table(("Entry", "Model", "Matched", "Recurrence", "Harm"), rows, "<<>>>")
        yield Prose("Only entries that several models had. Their tasks differed too.", method=True)
