"""Runs the regular expressions that users write, with limits on their size and on the time of a search."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

LONGEST = 5_000
_MOST_PIECES = 50_000  # about 13 MB and 30 ms
_FOLDED = 100  # with full case folding, the engine expands a character set into about this many pieces
_GIVES_UP = ContextVar("gives_up", default=False)
_ONE_AT_A_TIME = threading.Lock()


class TooSlow(Exception):
    """A search ran out of time inside `giving_up_when_slow`. Its argument is the regular expression."""


@contextmanager
def giving_up_when_slow() -> Iterator[None]:
    """Inside it, `found` raises TooSlow. That suits a caller with thousands of texts to search."""
    token = _GIVES_UP.set(True)
    try:
        yield
    finally:
        _GIVES_UP.reset(token)


def regex_fault(pattern: str) -> str | None:
    """Say why the pattern cannot be used and how to fix it, or return None.

    The caller puts its name in front.
    """
    compiled = _compile(pattern, False)
    return compiled if isinstance(compiled, str) else None


def found(pattern: str, text: str, seconds: float, multiline: bool = False) -> bool | None:
    """Whether the text holds a match. None if that is not known in time, or the pattern is faulty."""
    compiled = _compile(pattern, multiline)
    try:
        return None if isinstance(compiled, str) else bool(compiled.search(text, timeout=max(seconds, 0)))
    except (TimeoutError, MemoryError):
        if _GIVES_UP.get():
            raise TooSlow(pattern) from None
        return None


def matches_in(pattern: str, text: str, seconds: float) -> list[str] | None:
    """The text of each match, with `^` and `$` matching at each line. None where `found` gives None."""
    compiled = _compile(pattern, True)
    try:
        return None if isinstance(compiled, str) else [m[0] for m in compiled.finditer(text, timeout=seconds)]
    except (TimeoutError, MemoryError):
        return None


@lru_cache(maxsize=256)
def _compile(pattern: str, multiline: bool) -> "regex.Pattern[str] | str":
    import regex  # slow to import, and every command that reads an entry comes through this module

    if not pattern.strip():
        return "is empty; write a regular expression, or remove the line"
    if "\b" in pattern:
        return r"holds a backspace, which is what \b means in double quotes; use single quotes"
    if len(pattern) > LONGEST:
        return f"has {len(pattern):,} characters and the limit is {LONGEST:,}; shorten it"
    try:
        with _ONE_AT_A_TIME, redirect_stdout(_Meter()):
            return regex.compile(pattern, regex.DEBUG | (regex.MULTILINE if multiline else 0))
    except _TooMuch:
        return "repeats too much; use smaller counts and fewer nested groups"
    except Exception as error:  # besides its own error, the parser lets several built-in ones out
        return f"is no regular expression ({error}); put a backslash before signs that mean themselves"


class _TooMuch(Exception):
    pass


class _Meter(io.StringIO):
    """Measures a pattern before it is compiled, and raises `_TooMuch` if it is too large.

    With `regex.DEBUG`, the engine prints the parsed pattern before compiling it, and this class receives that
    output. Compiling expands `x{1000}` into 1,000 copies, and no timeout covers that step.
    """

    def __init__(self) -> None:
        super().__init__()
        self._pieces = 0
        self._repeats = [(-1, 1)]  # the indentation and number of copies of each open repeat

    def write(self, text: str) -> int:
        if words := text.split():
            indentation = len(text) - len(text.lstrip())
            while self._repeats[-1][0] >= indentation:
                self._repeats.pop()
            copies = self._repeats[-1][1]
            self._pieces += copies * (_FOLDED if "FULL_IGNORE_CASE" in words else 1)
            if self._pieces > _MOST_PIECES:
                raise _TooMuch
            if words[0].endswith("_REPEAT"):
                self._repeats.append((indentation, copies * (int(words[1]) + 1)))
        return len(text)
