"""An audit as GitHub-flavoured Markdown, for an issue or a pull request."""

from collections.abc import Iterator

from rematch_git.cli.audit_formats.cards import CAUTION, Card, cards_of, place_of, text_of
from rematch_git.cli.audit_formats.summary import basis, cost_table, headline, per_session, remarks
from rematch_git.cli.escaping import markdown_text
from rematch_git.cli.report_formats.document import Cell, Prose, Table
from rematch_git.cli.report_formats.markdown import block_markdown
from rematch_git.core.plain import plain_line
from rematch_git.core.rulebook.audited import Audit

_SECTIONS = 8
_QUOTED = 240


def markdown_of(audit: Audit, everything: bool) -> str:
    parts = [
        "# Audit of the rule files",
        markdown_text(headline(audit)),
        *block_markdown(Prose(basis(audit))),
    ]
    parts += [part for card in cards_of(audit, everything=everything) for part in _card(card)]
    parts += ["## Cost", per_session(audit.tokens_per_session)]
    parts += block_markdown(cost_table(audit, None if everything else _SECTIONS))
    if everything:
        unchecked = (rule for rule in audit.rules if rule.finding == "unchecked")
        rows = [
            [Cell(text_of(r), place_of(r)), Cell(r.id), Cell(r.kind), Cell(f"{r.tokens:,}")]
            for r in unchecked
        ]
        parts += ["## Unchecked", *block_markdown(Table(("Rule", "Id", "Kind", "Tokens"), rows, "<<<>"))]
    parts += [_said(line) for line in (*remarks(audit), CAUTION)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _card(card: Card) -> Iterator[str]:
    yield f"## {card.finding.capitalize()}: {markdown_text(card.place)}"
    yield f"> {_said(card.text)}"
    lines = [f"- **{fact.label}** {_said(fact.text)}" for fact in card.facts]
    yield "\n".join(
        [*lines, f"- **do** {markdown_text(card.advice)}" + f": `{card.command}`" * bool(card.command)]
    )


def _said(text: str) -> str:
    """What stands in backticks stays code, and the rest stays text."""
    return "".join(block_markdown(Prose(plain_line(text, _QUOTED))))
