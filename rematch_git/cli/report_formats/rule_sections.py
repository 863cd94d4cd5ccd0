"""The sections about the team's own rule files."""

from collections import Counter
from collections.abc import Container, Iterator

from rematch_git.cli.audit_formats.cards import CAUTION, by_urgency, cards_of
from rematch_git.cli.audit_formats.summary import basis, cost_table, headline, per_session
from rematch_git.core.report.summary import Report
from rematch_git.output.blocks import Block, Card, Cell, Fact, Prose, Table
from rematch_git.output.charts import Bars, Share
from rematch_git.output.spans import Code

_SECTIONS = 5
_RULES_DRAWN = 8
_COUNTS = ("broken", "seen", "by model", "note", "but", "tracked")  # facts that quote no transcript


def findings(report: Report, tracked: Container[str]) -> Iterator[Block]:
    """`tracked` are the files that Git tracks. What other rule files say is private."""
    if not report.audit or not (found := cards_of(report.audit)):
        return
    personal = any(file.source not in tracked for file in report.audit.files)
    yield Prose(f"{headline(report.audit)} {basis(report.audit)}", private=personal)
    for card in (found[at] for at in sorted(by_urgency(found)[:_RULES_DRAWN])):
        facts = [
            Fact(fact.label, fact.text, fact.is_drawn, private=fact.label not in _COUNTS)
            for fact in card.facts
        ]
        facts.append(Fact("do", (card.advice, ": ", Code(card.command)) if card.command else card.advice))
        groups = []
        if card.rule and card.rule.models:
            groups = [("Sessions that broke it", card.rule.before, card.rule.since)]
            groups += [
                (each.model, each.before, each.since) for each in card.rule.models if card.rule.models[1:]
            ]
        bars = [
            Bars(title, [("before", Share(a.broken, a.sessions)), ("since", Share(b.broken, b.sessions))])
            for title, a, b in groups
        ]
        private = card.rule.source not in tracked if card.rule else personal
        yield Card(card.finding, card.tone, card.place, card.text, facts, bars, private=private)
    yield Prose(f"{CAUTION} `rematch audit --all` lists every rule.", method=True)


def cost(report: Report, tracked: Container[str]) -> Iterator[Block]:
    if sentence := per_session(report.rule_tokens):
        yield Prose(f"{sentence} Entries come on top of that.")
    if report.audit and report.audit.rules:
        table = cost_table(report.audit, _SECTIONS)
        rows = [[Cell(cell.text, cell.detail) for cell in row] for row in table.rows]
        yield Table(
            table.columns, rows, table.align, private=any(f.source not in tracked for f in report.audit.files)
        )
        if found := Counter(card.finding for card in cards_of(report.audit)):
            listed = ", ".join(f"{count} {finding}" for finding, count in found.items())
            yield Prose(f"`rematch audit` has the evidence for its findings: {listed}.")
