"""Splits text into words and stems them, so that triggers and cues match any form of a word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Japanese, Chinese, Thai and Korean put no reliable space around a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+"
_HAS_UNSPACED = f"[{_UNSPACED}]"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern at its first use. That takes about 10 ms, which the hook usually need not spend."""
    return re.compile(pattern)


def words(text: str) -> list[str]:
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
        self._stems = "\n".join(f" {_stemmed(form)} " for form in spellings)

    def __contains__(self, phrase: str) -> bool:
        wanted = stem_phrase(phrase)
        is_unspaced = _compiled(_HAS_UNSPACED).search(wanted)
        return bool(wanted) and (wanted if is_unspaced else f" {wanted} ") in self._stems
