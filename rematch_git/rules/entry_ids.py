"""Makes the id of a new entry from the words of its rule or lesson."""

import unicodedata
from collections.abc import Container
from itertools import count

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import id_fault
from rematch_git.rules.english.subjects import subject_words

_ID_WORDS = 4


def id_for(text: str, taken: Container[str]) -> str:
    """A readable id that is not taken, such as `pnpm-npm`."""
    plain = (
        unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode() for word in subject_words(text)
    )
    name = "-".join(list(filter(None, plain))[:_ID_WORDS])[:56].strip("-")
    return free_id(name if not id_fault(name) else f"lesson-{short_hash(text, 6)}", taken)


def free_id(name: str, taken: Container[str]) -> str:
    """The name, with a number added if it is taken."""
    names = (name if number == 1 else f"{name[:58]}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)
