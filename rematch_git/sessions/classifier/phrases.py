"""The notation of the word lists, which docs/classifier.md describes.

A phrase has no unbounded repetition, so matching is linear in the text. It becomes a regular expression
only when a text holds the words that it needs, which spares most of the cost of starting and of matching.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from rematch_git.sessions.classifier.prose import Prose, fold, tokens

_STARTS = ("^^", "^")
_ANY_TOKEN_START = r"(?<![^ \n])"
_SIGNS = {
    "$": r"(?=[,?\n])",
    "..": r"(?:[^\n,]{1,22}? )??",
    "...": r"(?:[^\n]{1,90}? )??",
}


class Phrase:
    def __init__(self, notation: str, sets: Mapping[str, str]) -> None:
        self.notation = notation
        self._sets = sets
        self._parts = fold(notation).split()
        required = (part for part in self._parts if part[0] not in "^$.[!")
        choices = (self._choices(part) for part in required)
        self._needs = [frozenset(map(_first_token, some)) for some in choices if "*" not in "".join(some)]

    @property
    def keys(self) -> frozenset[str]:
        """Return words of which any text with this phrase has one, or none if none is certain.

        Longer ones are preferred.
        """
        return max(self._needs, key=lambda some: min(map(len, some)), default=frozenset())

    def could_be_in(self, prose: Prose) -> bool:
        for some in self._needs:  # noqa: SIM110  # quicker than `any`, and called for every phrase
            if some.isdisjoint(prose.tokens):
                return False
        return True

    def spans(self, prose: Prose) -> Iterator[tuple[int, int]]:
        if self._parts[0] not in _STARTS:
            yield from map(re.Match.span, self.pattern.finditer(prose.text, self._earliest_start(prose)))
            return
        match, text, end = self.pattern.match, prose.text, 0
        clauses = prose.clause_starts(self._filler)
        for places in clauses[:1] if self._parts[0] == "^^" else clauses:
            for place in places if places[-1] >= end else ():
                if found := match(text, place):
                    yield found.span()
                    end = found.end()
                    break

    def _earliest_start(self, prose: Prose) -> int:
        """Find where a match could start.

        `str.find` gets to the first word many times faster than the pattern does.
        """
        if not self._starts_with_a_word:
            return 0
        return max(0, min(map(prose.text.find, self._needs[0] & prose.tokens), default=0))

    @cached_property
    def _starts_with_a_word(self) -> bool:
        return self._parts[0][0] not in "^$.[!" and "*" not in "".join(self._choices(self._parts[0]))

    def is_in(self, prose: Prose) -> bool:
        return self.could_be_in(prose) and any(self.spans(prose))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        first, *rest = self._parts
        start, parts = ("", rest) if first in _STARTS else (_ANY_TOKEN_START, self._parts)
        return re.compile(start + "".join(map(self._expression, parts)))

    @cached_property
    def _filler(self) -> str:
        """Return the pattern for filler words.

        It is compiled once by itself, as repeating it in each phrase was slow.
        """
        return _filler_of(self._sets["filler"])

    def _expression(self, part: str) -> str:
        if part in _SIGNS:
            return _SIGNS[part]
        if part.startswith("["):
            return self._any_of(part[1:-1]) + "?"
        if part.startswith("!"):
            return f"(?!{self._any_of(part[1:])})"
        return self._any_of(part)

    def _any_of(self, part: str) -> str:
        return _alternation(self._choices(part))

    def _choices(self, part: str) -> list[str]:
        named = (self._sets[choice[1:]] if choice[0] == "@" else choice for choice in part.split("|"))
        return "|".join(named).split("|")


@cache
def _filler_of(choices: str) -> str:
    return _alternation([*choices.split("|"), ","]) + "\n?"


def _alternation(choices: list[str]) -> str:
    return f"(?:(?:{'|'.join(map(_spelling, sorted(choices, key=len, reverse=True)))}) )"


def _first_token(choice: str) -> str:
    word = choice.partition("_")[0]
    return word if word.isascii() else tokens(word)[0]


@cache
def _spelling(choice: str) -> str:
    pieces = (" ".join(tokens(piece.replace("_", " "))) for piece in choice.split("*"))
    return r"[^ \n,?]{0,30}".join(map(re.escape, pieces))
