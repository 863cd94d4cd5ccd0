"""Finds the words that a text must contain before a regular expression can match it.

Importing a regular expression engine that has a timeout costs more than the whole guard hook may. With
these words the hook rules out nearly every call without one.
"""

import importlib
import re
import warnings
from collections.abc import Iterable
from typing import Any

# `re` would misread these, which only `regex` knows: POSIX classes, fuzzy matching, and nested sets.
_FOREIGN = re.compile(r"\[:|\{[^}]*[deis]|\(\?[a-zA-Z]*V1")


def required_words(pattern: str) -> list[list[str]]:
    """Return lists of case-folded words. Any text that matches the pattern contains a word from each list."""
    if _FOREIGN.search(pattern):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return _required(importlib.import_module("re._parser").parse(pattern))
    except Exception:
        # The parser is private to `re`. Without its help the hook is slower, and just as right.
        return []


def _required(nodes: Iterable[tuple[Any, Any]]) -> list[list[str]]:
    required: list[list[str]] = []
    word = ""
    for operator, operand in nodes:
        if operator.name == "LITERAL" and operand < 128:
            word += chr(operand).casefold()
            continue
        required += [[word], *_inside(operator.name, operand)]
        word = ""
    return [words for words in [*required, [word]] if all(words)]


def _inside(operator: str, operand: Any) -> list[list[str]]:
    if operator == "SUBPATTERN" or (operator.endswith("_REPEAT") and operand[0] > 0):
        return _required(operand[-1])
    if operator == "BRANCH":
        best = [max(_required(branch), key=_shortest, default=[""]) for branch in operand[1]]
        return [[word for words in best for word in words]]
    return []


def _shortest(words: list[str]) -> int:
    return min(map(len, words))
