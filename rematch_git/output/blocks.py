"""The blocks that a document is made of. Every renderer escapes all of their text.

In sentences (`Prose`, `Notice`, `Bullets`, `Card`, `Fact`, `Verdict`), backticks mark code. Titles, cells,
quotes and lines are shown as they were typed.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rematch_git.output.charts import Amounts, Bars, Interval, Timelines, Weekly
from rematch_git.output.spans import Text

Tone = Literal["", "good", "bad", "open", "quiet", "warning"]


@dataclass(frozen=True, slots=True)
class Part:
    """Any block, fact or cell can be `private`. Markdown and the page then leave it out (see sharing.py)."""

    private: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Prose(Part):
    text: Text
    method: bool = False  # it says how the numbers above it were counted, and is shown more quietly


@dataclass(frozen=True, slots=True)
class Notice(Part):
    """A warning that stands out from the text around it."""

    text: Text


@dataclass(frozen=True, slots=True)
class Bullets(Part):
    items: Sequence[Text]


@dataclass(frozen=True, slots=True)
class Lines(Part):
    """Lines such as `path:3: message`. A terminal does not wrap or indent them, so editors can read them."""

    items: Sequence[Text]


@dataclass(frozen=True, slots=True)
class Changes(Part):
    """The lines of a diff. Each starts with `+`, `-` or a space."""

    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Cell(Part):
    """A private cell takes its whole row with it. To hide only some words, use a `Private` span."""

    text: Text
    detail: Text = ""  # a quieter second line
    tone: Tone = ""
    interval: Interval | None = None  # the page draws it beside the text


@dataclass(frozen=True, slots=True)
class Table(Part):
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    align: str  # "<" or ">" for each column
    cut: Collection[str] = ()  # the columns that a narrow terminal shortens or drops first


@dataclass(frozen=True, slots=True)
class Quotes(Part):
    """Words that somebody else wrote. They are private unless you say otherwise."""

    items: Sequence[Cell]
    private: bool = field(default=True, kw_only=True)


@dataclass(frozen=True, slots=True)
class Fact(Part):
    label: str
    text: Text
    is_drawn: bool = False  # the card's bars show the same, so the page leaves this line out


@dataclass(frozen=True, slots=True)
class Card(Part):
    """One finding: a coloured label, where it is, what it is about, and a line for each fact."""

    label: str
    tone: Tone
    place: Text
    text: Text
    facts: Sequence[Fact] = ()
    bars: Sequence[Bars] = ()  # only the page draws these
    brief: bool = False  # a terminal cuts long lines short, so the card takes one line and one for each fact


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    answer: str
    detail: Text
    tone: Tone = ""


@dataclass(frozen=True, slots=True)
class Verdict(Part):
    word: str
    advice: Text
    tone: Tone
    answers: Sequence[Answer] = ()


@dataclass(frozen=True, slots=True)
class Chart(Part):
    """Only the page draws a chart."""

    chart: Weekly | Timelines | Amounts
    method: str = ""


@dataclass(frozen=True, slots=True)
class Section(Part):
    """A section is left out when it has no block to show."""

    title: Text
    blocks: Sequence["Block"]
    folded: bool = False  # in Markdown, the reader clicks on the title to open it
    page_only: bool = False


Block = Prose | Notice | Bullets | Lines | Changes | Table | Quotes | Card | Verdict | Chart | Section


@dataclass(frozen=True, slots=True)
class Document:
    title: Text  # may be empty
    blocks: Sequence[Block]
    subtitle: Text = ""


def shown(blocks: Sequence[Block], *, on_page: bool = False) -> list[Block]:
    """The blocks that have something to show."""

    def has_content(block: Block) -> bool:
        match block:
            case Section():
                return (on_page or not block.page_only) and bool(shown(block.blocks, on_page=on_page))
            case Chart():
                return on_page
            case Table():
                return bool(block.rows)
            case Bullets() | Lines() | Changes() | Quotes():
                return any(block.items)
            case Prose() | Notice():
                return bool(block.text)
        return True

    return list(filter(has_content, blocks))
