"""Picks cues from a lesson's text: the words by which a later correction is known to be about that lesson.

A correction with just one cue counts against the lesson, so each cue must be a rare word or a phrase.
"""

from collections.abc import Iterator
from itertools import pairwise

from rematch_git.base.secrets import redact
from rematch_git.base.words import stem, words
from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.english.lexicon import listed, shape, stems
from rematch_git.rules.english.subjects import subjects

CUES = 4
_LONGEST_PHRASE = 60


def cues_for_text(text: str) -> tuple[str, ...]:
    """The text's rare words, those in backticks first. An everyday word needs a neighbour, if it has one."""
    text = redact(text)
    own = subjects("\n".join([*CODE_SPAN.findall(text), text]))
    rare = [word for root, word in own.items() if not is_everyday(root)]
    # The more of the lesson's subjects a phrase holds, the better. One without any serves for want of others.
    held = {
        pair: sum(stem(word) in own for word in pair) for pair in _pairs(text) if set(rare).isdisjoint(pair)
    }
    best = sorted((pair for pair in held if held[pair] or not own), key=lambda pair: -held[pair])
    phrases = [
        " ".join(form)
        for pair in best
        for form in (pair, [word for word in pair if word not in listed("articles")])
    ]
    return tuple(dict.fromkeys([*rare, *phrases] or own.values()))[:CUES]


def is_everyday(root: str) -> bool:
    """Whether a stem comes up in corrections about anything."""
    return root in stems("everyday")


def _pairs(text: str) -> Iterator[tuple[str, ...]]:
    """Two words that are neighbours, or have one small word between them: "run the tests"."""
    joints = listed("articles") | listed("prepositions")
    for said in map(words, shape("cue-break").split(text)):
        for start, end in pairwise(at for at, word in enumerate(said) if word not in joints):
            pair = tuple(said[start : end + 1])
            if len(pair) <= 3 and len(" ".join(pair)) <= _LONGEST_PHRASE:
                yield pair
