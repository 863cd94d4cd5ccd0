"""The text inside a block. Wherever a block takes `Text`, give a string, a span, or a tuple of them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from rematch_git.base.plain import plain_text


@dataclass(frozen=True, slots=True)
class Code:
    """A command or a path. It may hold backticks."""

    text: str


@dataclass(frozen=True, slots=True)
class Strong:
    text: str


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Text that is shown as it was typed, so backticks in it mark nothing."""

    text: str


@dataclass(frozen=True, slots=True)
class Private:
    """Words that only this clone knows. Markdown and the page show `instead`, unless the user asks."""

    text: "Text"
    instead: str = ""


Text = str | Code | Strong | Verbatim | Private | tuple["Text", ...]
Style = Literal["plain", "code", "strong"]


def codes(names: Iterable[str]) -> Text:
    """The names as code, with commas between them."""
    return tuple(part for name in names for part in (", ", Code(name)))[1:]


def pieces(text: Text, *, backticks: bool = True) -> list[tuple[str, Style]]:
    """The text on one line, with control characters made visible, cut wherever its style changes.

    With `backticks`, whatever a plain string has between two backticks is code.
    """
    joined: list[tuple[str, Style]] = []
    for words, style in _pieces(text, backticks):
        if joined and joined[-1][1] == style:
            words = joined.pop()[0] + words
        if words:
            joined.append((words, style))
    found = []
    for at, (words, style) in enumerate(joined):
        line = re.sub(r"\s+", " ", words)
        line = line.lstrip() if at == 0 else line
        line = line.rstrip() if at == len(joined) - 1 else line
        if line:
            found.append((plain_text(line), style))
    return found


def line_of(text: Text) -> str:
    """The text as one plain line, with code in backticks and with its private words."""
    return "".join(f"`{words}`" if style == "code" else words for words, style in pieces(text))


def _pieces(text: Text, backticks: bool) -> Iterator[tuple[str, Style]]:
    match text:
        case str() if backticks:
            for at, words in enumerate(re.split(r"(?<!`)`([^`]+)`(?!`)", text)):
                yield words, "code" if at % 2 else "plain"
        case str(words) | Verbatim(words):
            yield words, "plain"
        case Code(words):
            yield words, "code"
        case Strong(words):
            yield words, "strong"
        case Private():
            yield from _pieces(text.text, backticks)
        case tuple():
            for part in text:
                yield from _pieces(part, backticks)
