"""The words by which a text says what it is about."""

import re
from collections.abc import Iterator
from functools import cache

from rematch_git.base.words import words
from rematch_git.sessions.classifier.language import codes_of, language
from rematch_git.sessions.classifier.prose import Prose, fold, own_words

_ENDING = re.compile(r"(?<=\w)['’](?:s|re|ve|ll|d|m)\b|\b\w{1,10}n['’]t\b", re.IGNORECASE)
_HAN_OR_KANA = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_HANGUL = re.compile("[\uac00-\ud7af]")
_KANJI_OR_KATAKANA = re.compile("[\u3400-\u9fff]+|[\u30a1-\u30ff]+")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")


def content_words(text: str) -> list[str]:
    # English is always taken out too: objections in any language are sprinkled with it.
    codes = {"en", *codes_of(Prose(text))}
    lists = [language(code).plain_words for code in codes]
    whole = dict.fromkeys(words(_ENDING.sub(" ", own_words(text))))
    pieces = dict.fromkeys(piece for word in whole for piece in _pieces(word, japanese="ja" in codes))
    return [piece for piece in pieces if _has_content(piece, lists)]


def _has_content(word: str, lists: list[frozenset[str]]) -> bool:
    spellings = {fold(word), _DRAWN_OUT.sub(r"\1", word)}
    return len(word) > 1 and not word.isdigit() and all(plain.isdisjoint(spellings) for plain in lists)


def _pieces(word: str, *, japanese: bool) -> Iterator[str]:
    """The parts of a run of letters that can carry a topic, in scripts where a run is more than a word."""
    if _HANGUL.match(word):
        yield from _without_korean_ending(word)
    elif not _HAN_OR_KANA.match(word):
        yield word
    elif japanese:
        yield from _KANJI_OR_KATAKANA.findall(word)  # grammar is written in hiragana
    else:
        yield from _chinese_plain_words().split(word)


def _without_korean_ending(word: str) -> Iterator[str]:
    plain = language("ko").plain_words
    if word not in plain:
        # The list marks particles and verb endings with a leading hyphen.
        cuts = (cut for cut in range(max(1, len(word) - 5), len(word)) if f"-{word[cut:]}" in plain)
        yield word[: next(cuts, len(word))]


@cache
def _chinese_plain_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(language("zh").plain_words, key=len, reverse=True)))
