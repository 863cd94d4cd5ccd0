"""A document as GitHub-flavoured Markdown, for a pull request, an issue or a job summary."""

import html
from collections.abc import Iterable, Iterator, Sequence

from rematch_git.output import blocks as b
from rematch_git.output.escaping import markdown_code, markdown_fenced, markdown_text
from rematch_git.output.sharing import shareable
from rematch_git.output.spans import Text, line_of, pieces


def markdown_of(document: b.Document, *, include_private: bool = False) -> str:
    document = document if include_private else shareable(document)
    title = _typed(document.title)
    parts = [f"# {title}" if title else "", _typed(document.subtitle), *_blocks(document.blocks, "##")]
    return "\n\n".join(filter(None, parts)) + "\n"


def _blocks(blocks: Sequence[b.Block], heading: str) -> Iterator[str]:
    for block in b.shown(blocks):
        match block:
            case b.Section(folded=True):
                yield f"<details><summary>{html.escape(line_of(block.title))}</summary>"
                yield from _blocks(block.blocks, f"{heading}#")
                yield "</details>"
            case b.Section():
                yield f"{heading} {_typed(block.title)}"
                yield from _blocks(block.blocks, f"{heading}#")
            case b.Prose():
                yield f"*{_sentence(block.text)}*" if block.method else _sentence(block.text)
            case b.Notice():
                yield f"> {_sentence(block.text)}"
            case b.Bullets():
                yield _list(map(_sentence, block.items))
            case b.Lines():
                yield _list(map(_typed, block.items))
            case b.Changes():
                yield markdown_fenced("\n".join(block.items), "diff")
            case b.Quotes():
                yield _list(map(_quote, block.items))
            case b.Table():
                yield _table(block)
            case b.Card():
                yield f"{heading} {_typed(block.label.capitalize())}: {_typed(block.place)}"
                yield f"> {_sentence(block.text)}" if block.text else ""
                yield _list(_labelled(fact.label, fact.text) for fact in block.facts)
            case b.Verdict():
                yield f"{heading} Verdict: {_typed(block.word)}"
                yield _sentence(block.advice)
                yield _list(
                    f"{_typed(each.question)} {_labelled(f'{each.answer}.', each.detail)}"
                    for each in block.answers
                )


def _table(table: b.Table) -> str:
    rule = ["--:" if side == ">" else "---" for side in table.align]
    lines = [[*map(_typed, table.columns)], rule, *([*map(_cell, row)] for row in table.rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: b.Cell) -> str:
    return "<br>".join(filter(None, (_inline(text, in_table=True) for text in (cell.text, cell.detail))))


def _quote(quote: b.Cell) -> str:
    return f"“{_typed(quote.text)}”" + (f" ({_typed(quote.detail)})" if quote.detail else "")


def _labelled(label: str, text: Text) -> str:
    return f"**{_typed(label)}** {_sentence(text)}" if label else _sentence(text)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def _sentence(text: Text) -> str:
    return _inline(text, backticks=True)


def _typed(text: Text) -> str:
    return _inline(text)


def _inline(text: Text, *, backticks: bool = False, in_table: bool = False) -> str:
    parts = []
    for words, style in pieces(text, backticks=backticks):
        if style == "code":
            # A table is cut into cells before its code is read.
            parts.append(markdown_code(words.replace("|", r"\|") if in_table else words))
        else:
            parts.append(f"**{markdown_text(words)}**" if style == "strong" else markdown_text(words))
    return "".join(parts)
