"""A document for a terminal. It is for the user alone, so private parts are shown."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from rematch_git.base.plain import plain_text
from rematch_git.output import blocks as b
from rematch_git.output import spans
from rematch_git.output.escaping import log_line

_STYLES = {"": "", "good": "green", "bad": "red", "open": "blue", "quiet": "dim", "warning": "yellow"}
_UNLIMITED = 100_000
_BRIEF_LINE = 140  # the longest line of a brief card
_NARROWEST_CUT = 12
_NARROWEST_WRAPPED = 16
_GAP = 2


def print_document(document: b.Document, *, wrap_in_pipe: bool = False) -> None:
    """Lines wrap at the terminal's edge. In a pipe they stay whole, so that `grep` finds them."""
    is_terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if is_terminal or wrap_in_pipe else None
    sys.stdout.write(text_of(document, width, colour=is_terminal and not os.environ.get("NO_COLOR")))
    sys.stdout.flush()


def text_of(document: b.Document, width: int | None = None, *, colour: bool = False) -> str:
    layout = _Layout(width or _UNLIMITED, colour)
    lines = [
        *layout.wrapped(_text(document.title, "bold")),
        *layout.wrapped(_text(document.subtitle, "dim")),
        *layout.blocks(document.blocks),
    ]
    for line in lines:
        line.rstrip()  # a table pads its lines, and people paste them
    with layout.console.capture() as capture:
        layout.console.print(Text("\n").join(lines), soft_wrap=True)
    return capture.get().lstrip("\n")


class _Layout:
    """Turns blocks into lines. It hands rich only `Text`, since rich would read a string as markup."""

    def __init__(self, width: int, colour: bool) -> None:
        self.width = width
        self.console = Console(
            width=width, height=25, force_terminal=colour, color_system="standard" if colour else None
        )

    def blocks(self, blocks: Sequence[b.Block]) -> Iterator[Text]:
        for block in b.shown(blocks):
            if not isinstance(block, b.Bullets | b.Changes | b.Quotes):  # these belong to the line above
                yield Text()
            yield from self._block(block)

    def wrapped(self, text: Text, indent: int = 0, first: str = "") -> Iterator[Text]:
        """`first` stands in the indent of the first line."""
        for at, line in enumerate(text.wrap(self.console, max(1, self.width - indent)) if text else ()):
            yield Text(("" if at else first).ljust(indent)) + line

    def _block(self, block: b.Block) -> Iterator[Text]:
        match block:
            case b.Section():
                yield from self.wrapped(_text(block.title, "bold underline"))
                yield from self.blocks(block.blocks)
            case b.Prose():
                yield from self.wrapped(_text(block.text, "dim" if block.method else ""))
            case b.Notice():
                yield from self.wrapped(_text(block.text, "yellow"))
            case b.Bullets():
                for item in block.items:
                    yield from self.wrapped(_text(item), 2)
            case b.Lines():
                yield from (Text(log_line(spans.line_of(item))) for item in block.items)
            case b.Changes():
                for line in block.items:
                    yield Text(f"  {plain_text(line)}", {"+": "green", "-": "red"}.get(line[:1], ""))
            case b.Quotes():
                for at, quote in enumerate(block.items):
                    yield from [Text()] if at else []
                    yield from self.wrapped(_cell(b.Cell(('"', quote.text, '"'), quote.detail)), 2)
            case b.Table():
                yield from self._table(block)
            case b.Card():
                yield from self._card(block)
            case b.Verdict():
                yield from self.wrapped(_text(f"Verdict: {block.word}", f"bold {_STYLES[block.tone]}"))
                yield from self.wrapped(_text(block.advice))
                for each in block.answers:
                    yield Text()
                    yield from self.wrapped(_text((each.question, " ", spans.Strong(f"{each.answer}."))))
                    yield from self.wrapped(_text(each.detail), 2)

    def _card(self, card: b.Card) -> Iterator[Text]:
        label = _text(card.label, f"bold {_STYLES[card.tone]}")
        rows = [(Text.assemble(label, "  ", _text((card.place, " ", card.text))), 0, "")]
        labels = [spans.line_of(fact.label) for fact in card.facts]
        indent = 3 + max([8, *map(len, labels)])
        for name, fact in zip(labels, card.facts, strict=True):
            rows.append((_text(fact.text), indent, f"  {name}"))
        for text, indent, first in rows:
            if card.brief:
                text.truncate(max(1, min(self.width, _BRIEF_LINE) - indent), overflow="ellipsis")
            yield from self.wrapped(text, indent, first)

    def _table(self, table: b.Table) -> Iterator[Text]:
        """To fit, the `cut` columns give way and the widest wraps. Failing that, each row is a list."""
        columns = [
            [_text(title, "bold"), *(_cell(row[at]) for row in table.rows)]
            for at, title in enumerate(table.columns)
        ]
        widths = {at: _widest(cells) for at, cells in enumerate(columns)}
        cut = [at for at, title in enumerate(table.columns) if title in table.cut]
        room = self.width - sum(width + _GAP for at, width in widths.items() if at not in cut)
        for at in cut:
            if room < _NARROWEST_CUT * len(cut):
                del widths[at]
            elif widths[at] > (most := room // len(cut) - _GAP):
                widths[at] = most
                columns[at] = [_shortened(cell, most) for cell in columns[at]]
        if (excess := sum(widths.values()) + _GAP * (len(widths) - 1) - self.width) > 0:
            widest = max(widths, key=lambda at: widths[at])
            widths[widest] -= excess
            if widths[widest] < _NARROWEST_WRAPPED:
                yield from self._rows_as_lists(table)
                return
        drawn = Table(box=None, pad_edge=False)
        for at, width in widths.items():
            drawn.add_column(
                columns[at][0],
                justify="right" if table.align[at] == ">" else "left",
                overflow="fold",
                max_width=width,
            )
        for row in range(1, len(table.rows) + 1):
            drawn.add_row(*(columns[at][row] for at in widths))
        yield from self._lines(drawn)

    def _rows_as_lists(self, table: b.Table) -> Iterator[Text]:
        for at, (first, *others) in enumerate(table.rows):
            yield from [Text()] if at else []
            yield from self.wrapped(_cell(first))
            for title, cell in zip(table.columns[1:], others, strict=True):
                if cell.text:
                    detail = (" (", cell.detail, ")") if cell.detail else ""
                    yield from self.wrapped(_text((f"{title}: ", cell.text, detail)), 2)

    def _lines(self, drawn: RenderableType) -> Iterator[Text]:
        for segments in self.console.render_lines(drawn, pad=False):
            yield Text.assemble(*((segment.text, segment.style or "") for segment in segments))


def _widest(cells: Sequence[Text]) -> int:
    return max(line.cell_len for cell in cells for line in cell.split(allow_blank=True))


def _shortened(cell: Text, width: int) -> Text:
    lines = cell.split()
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Text("\n").join(lines)


def _cell(cell: b.Cell) -> Text:
    return Text("\n").join(filter(None, [_text(cell.text, _STYLES[cell.tone]), _text(cell.detail, "dim")]))


def _text(text: spans.Text, style: str = "") -> Text:
    line = Text(style=style)
    for words, kind in spans.pieces(text, backticks=False):
        line.append(f"`{words}`" if kind == "code" else words, "bold" if kind == "strong" else None)
    return line
