"""A report for a terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text

from rematch_git.cli.escaping import terminal_line
from rematch_git.cli.report_formats.document import Block, Cell, Document, Prose, Quotes, Table

_STYLES = {"": "", "good": "green", "bad": "red", "open": "blue", "quiet": "dim"}
_TABLE_WIDTH = 64  # below it, a row becomes a short list


def print_on(console: Console, document: Document) -> None:
    """Without the spaces that pad a table's lines, since reports get pasted."""
    lines = []
    for segments in console.render_lines(Group(*_parts(document, console.width)), pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        lines.append(line)
    console.print(Text("\n").join(lines), soft_wrap=True)


def _parts(document: Document, width: int) -> Iterator[RenderableType]:
    """Only `Text`, never `str`: rich would read a string as markup."""
    verdict = document.verdict
    yield _text(document.title, "bold")
    yield _text(document.subtitle, "dim")
    yield Text()
    yield _text(f"Verdict: {verdict.text}", f"bold {_STYLES[verdict.tone]}")
    yield _text(verdict.detail)
    for reason in document.reasons:
        yield Text()
        yield Text(" ").join([_text(reason.question), _text(f"{reason.answer}.", "bold")])
        yield _indented(_text(reason.detail))
    for warning in document.warnings:
        yield Text()
        yield _text(warning, "yellow")
    for section in document.sections:
        if not section.only_figures:
            yield Text()
            yield _text(section.title, "bold underline")
            for block in section.blocks:
                yield from _block(block, width)


def _block(block: Block, width: int) -> Iterator[RenderableType]:
    match block:
        case Prose(text, method):
            yield Text()
            yield _text(text, "dim" if method else "")
        case Quotes(quotes):
            for quote in quotes:
                yield Text()
                yield _indented(_cell(Cell(f'"{quote.text}"', quote.detail)))
        case Table() if width < _TABLE_WIDTH:
            yield from _lists(block)
        case Table():
            yield Text()
            yield _table(block)


def _table(table: Table) -> RichTable:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, (title, side) in enumerate(zip(table.columns, table.align, strict=True)):
        drawn.add_column(
            Text(title), justify="right" if side == ">" else "left", overflow="fold", no_wrap=place > 0
        )
    for row in table.rows:
        drawn.add_row(*map(_cell, row))
    return drawn


def _lists(table: Table) -> Iterator[RenderableType]:
    for first, *others in table.rows:
        yield Text()
        yield _cell(first)
        for title, cell in zip(table.columns[1:], others, strict=True):
            if cell.text:
                yield _indented(_text(f"{title}: {cell.text}" + (f" ({cell.detail})" if cell.detail else "")))


def _cell(cell: Cell) -> Text:
    lines = [_text(cell.text, _STYLES[cell.tone]), _text(cell.detail, "dim")]
    return Text("\n").join(line for line in lines if line)


def _indented(text: Text) -> Padding:
    return Padding(text, (0, 0, 0, 2), expand=False)


def _text(text: str, style: str = "") -> Text:
    return Text(terminal_line(text), style)
