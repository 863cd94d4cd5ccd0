"""Cues for a lesson that comes as text alone. One cue makes a recurrence, so each must be telling."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from itertools import pairwise

from rematch_git.core.learning.subjects import subjects
from rematch_git.core.secrets import redact
from rematch_git.core.words import stem, words

CUES = 4
_LONGEST_PHRASE = 60
_CODE = re.compile(r"`([^`\n]+)`")
# No phrase runs over punctuation, or over a word that would be put differently in a complaint.
_BREAK = re.compile(
    r"[^\w\s`*-]|\b(?:always|never|not?|do|\w+n['’]t|must|should|is|are|be|you|we|it|this|that"
    r"|and|or|but|if|when|before|after|than)\b",
    re.IGNORECASE,
)
_ARTICLES = ("a", "an", "the")
_JOINTS = (*_ARTICLES, "to", "of", "for", "in", "on", "with", "from")


def cues_for_text(text: str) -> tuple[str, ...]:
    """The text's rare words, those in backticks first. An everyday word needs a neighbour, if it has one."""
    text = redact(text)
    own = subjects("\n".join([*_CODE.findall(text), text]))
    rare = [word for root, word in own.items() if not is_everyday(root)]
    # The more of the lesson's subjects a phrase holds, the better. One without any serves for want of others.
    held = {
        pair: sum(stem(word) in own for word in pair) for pair in _pairs(text) if set(rare).isdisjoint(pair)
    }
    best = sorted((pair for pair in held if held[pair] or not own), key=lambda pair: -held[pair])
    phrases = [
        " ".join(form) for pair in best for form in (pair, [word for word in pair if word not in _ARTICLES])
    ]
    return tuple(dict.fromkeys([*rare, *phrases] or own.values()))[:CUES]


def is_everyday(root: str) -> bool:
    return root in _everyday()


def _pairs(text: str) -> Iterator[tuple[str, ...]]:
    """Two words that are neighbours, or have one small word between them: "run the tests"."""
    for said in map(words, _BREAK.split(text)):
        for start, end in pairwise(at for at, word in enumerate(said) if word not in _JOINTS):
            pair = tuple(said[start : end + 1])
            if len(pair) <= 3 and len(" ".join(pair)) <= _LONGEST_PHRASE:
                yield pair


@cache
def _everyday() -> frozenset[str]:
    text = resources.files(__package__).joinpath("everyday_words.txt").read_text(encoding="utf-8")
    return frozenset(stem(word) for word in re.sub(r"#.*", "", text).split())
