"""Splits text into words and stems them, so that triggers and cues match any form of a word."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Japanese, Chinese, Thai and Korean put no reliable space around a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+"
_HAS_UNSPACED = f"[{_UNSPACED}]"
_CHANGED_LETTERS = 3  # "dying" becomes "die", and "ability" becomes "abil"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern at its first use. That takes about 10 ms, which the hook usually need not spend."""
    return re.compile(pattern)


def words(text: str) -> list[str]:
    if text.isascii():  # the same result, without the slow pattern
        return _compiled("[a-z0-9]+").findall(text.lower())
    return _compiled(_WORD).findall(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # Imported late, because it loads every other language too.
    from snowballstemmer.english_stemmer import EnglishStemmer

    return str(EnglishStemmer().stemWord(word))


def _stemmed(text: str) -> str:
    return " ".join(map(stem, words(text)))


stem_phrase = lru_cache(maxsize=10_000)(_stemmed)


class Vocabulary:
    """The stemmed words of some texts. `cartTotal` counts both whole and as `cart total`."""

    def __init__(self, texts: Iterable[str]) -> None:
        spellings = dict.fromkeys(form for text in texts for form in (text, _CAMEL_HUMP.sub(" ", text)))
        self._texts = [words(form) for form in spellings]
        self._words = sorted(set().union(*self._texts))

    def __contains__(self, phrase: str) -> bool:
        wanted = stem_phrase(phrase)
        if not wanted.isascii() and _compiled(_HAS_UNSPACED).search(wanted):
            return wanted in self._stems
        if not wanted or not all(map(self._has_stem, wanted.split())):
            return False
        return " " not in wanted or f" {wanted} " in self._stems

    def _has_stem(self, wanted: str) -> bool:
        """Stemming is slow. A stem differs from its word in its last letters at most, so few can have it."""
        start = wanted[: max(1, len(wanted) - _CHANGED_LETTERS)]
        first, end = bisect_left(self._words, start), bisect_left(self._words, f"{start}\U0010ffff")
        return wanted in map(stem, self._words[first:end])

    @cached_property
    def _stems(self) -> str:
        return "\n".join(f" {' '.join(map(stem, text))} " for text in self._texts)
