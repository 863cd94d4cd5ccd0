"""A report as blocks of plain text. Every format lays out the same blocks, and escapes all their text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from rematch_git.core.statistics import Rate, RateChange

Tone = Literal["", "good", "bad", "open", "quiet"]


@dataclass(frozen=True, slots=True)
class Prose:
    """Our own sentences, in which backticks mark a command. Users' text belongs in cells and quotes."""

    text: str
    method: bool = False  # it says how the numbers above it were counted


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    detail: str = ""
    tone: Tone = ""
    change: RateChange | None = None  # for formats that can draw it


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    align: str  # "<" or ">" for each column


@dataclass(frozen=True, slots=True)
class Quotes:
    quotes: Sequence[Cell]


@dataclass(frozen=True, slots=True)
class Figure:
    """Only the page draws these."""

    name: Literal["recurrence", "lives", "sessions", "rules"]


Block = Prose | Table | Quotes | Figure


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    blocks: Sequence[Block]
    opens: bool = False  # on the page, it comes before the verdict

    @property
    def only_figures(self) -> bool:
        return all(isinstance(block, Figure) for block in self.blocks)


@dataclass(frozen=True, slots=True)
class Reason:
    question: str
    answer: str
    detail: str
    tone: Tone = ""

    def __str__(self) -> str:
        return f"{self.question} {self.answer}. {self.detail}"


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    subtitle: str
    verdict: Cell  # with the advice as its detail
    reasons: Sequence[Reason]
    warnings: Sequence[str]
    sections: Sequence[Section]


def spans(prose: str) -> Iterator[tuple[str, bool]]:
    """Each piece of a sentence, and whether it is a command."""
    return ((piece, place % 2 == 1) for place, piece in enumerate(prose.split("`")) if piece)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float | Fraction) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{float(share):.0%}"


def rate_cell(rate: Rate) -> Cell:
    if not rate.sessions:
        return Cell("none", tone="quiet")
    return Cell(f"{rate.count:,} of {rate.sessions:,}", percent(rate.share))
