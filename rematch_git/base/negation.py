"""How a sentence says no. Rules, complaints and the check for duplicates all take their negations from here.

The words are in `negation.txt`. `DO_NOT`, `FORBIDS` and `NOT` are pieces of regular expressions.
"""

import re
from itertools import pairwise

from rematch_git.base.word_lists import WordLists
from rematch_git.base.words import stem, words

_WORDS = WordLists(__package__, "negation.txt")
DO_NOT = _WORDS.any_of("do-not")  # "do not", "don't" or "never"
FORBIDS = _WORDS.any_of("do-not", "stop")  # also "stop" or "avoid"
NOT = r"(?:not|\w+n['’]t)"  # "not", or a contraction such as "isn't"
_NEVER = rf"\b{_WORDS.any_of('do-not', 'must-not')}(?: ever)?\b"
_INSIDE_A_WORD = rf"n['’]t\b|(?<=\bdo)nt\b|(?<=\bcan)not\b|{_WORDS.any_of('unspaced-negations')}"


def with_never(text: str) -> str:
    """Write "don't", "must not" and the like in a lower-case text as "never"."""
    return re.sub(_NEVER, "never", text)


def negated_words(text: str) -> list[str]:
    """The stem of the word after each negation, which is what the text rules out."""
    negations = _WORDS.stems("negations")
    return [following for word, following in pairwise([*_stems(text), ""]) if word in negations]


def are_opposed(one: str, other: str) -> bool:
    """Whether two texts in nearly the same words differ in a negation, or in a word such as "before"."""
    if negated_words(one) != negated_words(other):
        return True
    sides = _stems(one), _stems(other)
    for pair in _WORDS.items("opposites"):
        poles = set(map(stem, pair.split()))
        ours, theirs = ([word for word in side if word in poles] for side in sides)
        if ours and theirs and ours != theirs:
            return True
    return False


def _stems(text: str) -> list[str]:
    spelled_out = re.sub(_INSIDE_A_WORD, " not ", text.lower())
    return [stem(word) for word in words(spelled_out) if word not in _WORDS.listed("fillers")]
