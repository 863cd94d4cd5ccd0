"""A report as GitHub-flavoured Markdown, for a pull request, an issue or a job summary."""

from collections.abc import Iterator

from rematch_git.cli.escaping import markdown_text
from rematch_git.cli.report_formats.document import Block, Cell, Prose, Quotes, Table, spans


def block_markdown(block: Block) -> Iterator[str]:
    match block:
        case Prose(text, method):
            yield f"*{_prose(text)}*" if method else _prose(text)
        case Quotes(quotes):
            yield "\n".join(f"- “{markdown_text(q.text)}” ({q.detail})" for q in quotes)
        case Table(columns, rows, align):
            rule = ["--:" if side == ">" else "---" for side in align]
            lines = [columns, rule, *([_cell(cell) for cell in row] for row in rows)]
            yield "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell) -> str:
    return "<br>".join(markdown_text(text) for text in (cell.text, cell.detail) if text)


def _prose(text: str) -> str:
    # Escaping trims a piece, so the spaces beside a command are put back.
    return "".join(
        f"`{piece}`" if command else piece.replace(piece.strip(), markdown_text(piece.strip()), 1)
        for piece, command in spans(" ".join(text.split()))
    )
