"""The sections about the team's own rule files."""

from collections import Counter
from collections.abc import Iterator

from rematch_git.cli.audit_formats.cards import cards_of
from rematch_git.cli.audit_formats.summary import cost_table, per_session
from rematch_git.cli.report_formats.document import Block, Figure, Prose
from rematch_git.core.report.summary import Report

_SECTIONS = 5


def findings(report: Report) -> Iterator[Block]:
    if report.audit and cards_of(report.audit):
        yield Figure("rules")


def cost(report: Report) -> Iterator[Block]:
    if sentence := per_session(report.rule_tokens):
        yield Prose(f"{sentence} Entries come on top of that.")
    if report.audit and report.audit.rules:
        yield cost_table(report.audit, _SECTIONS)
        if found := Counter(card.finding for card in cards_of(report.audit)):
            listed = ", ".join(f"{count} {finding}" for finding, count in found.items())
            yield Prose(f"`rematch audit` has the evidence for its findings: {listed}.")
