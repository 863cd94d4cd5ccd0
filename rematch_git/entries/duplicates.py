"""Near-duplicates: lessons that say the same in almost the same words."""

from functools import lru_cache

from rematch_git.base.negation import are_opposed
from rematch_git.base.words import words
from rematch_git.entries.entry import Entry, one_line

DISTANCE = 6  # the most bits in which the hashes of two near-duplicates differ


def near_duplicates(one: Entry, other: Entry) -> bool:
    same_script = bool(one.script and other.script and one.script.strip() == other.script.strip())
    return same_script or same_lesson(one.text, other.text)


def same_lesson(one: str, other: str) -> bool:
    if not words(one) or not words(other):  # texts without letters all hash alike
        return one_line(one) == one_line(other)
    # Opposite lessons hash close together: "Always add…" and "Never add…" can be 5 bits apart.
    return (_simhash(one) ^ _simhash(other)).bit_count() <= DISTANCE and not are_opposed(one, other)


@lru_cache(maxsize=4096)
def _simhash(text: str) -> int:
    from simhash import Simhash

    # These are simhash's default features. They are passed as a list because its own weighting overflows when
    # a feature occurs 256 times.
    letters = "".join(words(text))
    return int(Simhash([letters[at : at + 4] for at in range(max(len(letters) - 3, 1))]).value)
