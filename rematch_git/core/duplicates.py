"""Near-duplicates: lessons that say the same in almost the same words."""

import re
from functools import lru_cache
from itertools import pairwise

from rematch_git.core.entry import Entry, one_line
from rematch_git.core.words import stem, words

DISTANCE = 6
_NEGATIONS = {
    stem(word)
    for language in (
        "no not never avoid without stop instead rather over",
        "nicht nie niemals kein keine keinen ohne",
        "nunca jamás sin não sem",
        "ne pas jamais sans",
        "non mai senza",
        "не нельзя никогда без",
    )
    for word in language.split()
}
# English contractions, and negations in scripts that put no space around a word.
_FUSED_NEGATION = re.compile(r"n['’]t\b|(?<=\bdo)nt\b|(?<=\bcan)not\b|[不别別勿]|禁止|ない|ません|않|마세요")
_FILLERS = {"of", "than", "to", "a", "an", "the", "ever"}
_OPPOSITES = (
    ("before", "after"),
    ("enable", "disable"),
    ("add", "remove"),
    ("include", "exclude"),
    ("allow", "forbid"),
    ("true", "false"),
    ("first", "last"),
    ("tabs", "spaces"),
    ("single", "double"),
    ("on", "off"),
)


def near_duplicates(one: Entry, other: Entry) -> bool:
    same_script = bool(one.script and other.script and one.script.strip() == other.script.strip())
    return same_script or same_lesson(one.text, other.text)


def same_lesson(one: str, other: str) -> bool:
    if not words(one) or not words(other):  # texts without letters all hash alike
        return one_line(one) == one_line(other)
    return (_simhash(one) ^ _simhash(other)).bit_count() <= DISTANCE and not _opposed(one, other)


@lru_cache(maxsize=4096)
def _simhash(text: str) -> int:
    from simhash import Simhash

    # The library's own features, but as a list: it overflows when it weighs one that repeats 256 times.
    letters = "".join(words(text))
    return int(Simhash([letters[at : at + 4] for at in range(max(len(letters) - 3, 1))]).value)


def _opposed(one: str, other: str) -> bool:
    """Opposite lessons hash close together: "Always add…" and "Never add…" can be 5 apart."""
    ours, theirs = _stems(one), _stems(other)
    if _negated(ours) != _negated(theirs):
        return True
    for pair in _OPPOSITES:
        poles = set(map(stem, pair))
        in_ours, in_theirs = ([word for word in side if word in poles] for side in (ours, theirs))
        if in_ours and in_theirs and in_ours != in_theirs:
            return True
    return False


def _stems(text: str) -> list[str]:
    spelled_out = _FUSED_NEGATION.sub(" not ", text.lower())
    return [stem(word) for word in words(spelled_out) if word not in _FILLERS]


def _negated(stems: list[str]) -> list[str]:
    """What a text forbids: the word after each negation."""
    return [following for word, following in pairwise([*stems, ""]) if word in _NEGATIONS]
