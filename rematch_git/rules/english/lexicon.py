"""The reader's data: word lists in the folder `words`, and sentence shapes in the folder `shapes`.

`WordLists` describes the word lists. In a file of shapes, a line `[name]` starts a shape, and each line below
it is a regular expression for one way to say it. A line that is indented by four spaces continues the one
above. `{name}` stands for another shape or for any item of a word list. Nothing is read or compiled before it
is needed.
"""

import re
from functools import cache
from importlib import resources

from rematch_git.base import negation
from rematch_git.base.word_lists import WordLists

_WORD_FILES = ("rules", "conditions", "complaints", "checks", "subjects", "programs")
_SHAPE_FILES = ("sentences", "conditions", "bans", "orders", "kinds", "complaints")
_NEGATIONS = {"do-not": negation.DO_NOT, "forbids": negation.FORBIDS, "not": negation.NOT}

_WORDS = WordLists(__package__, *(f"words/{name}.txt" for name in _WORD_FILES))
items = _WORDS.items
listed = _WORDS.listed
phrases = _WORDS.phrases
stems = _WORDS.stems


@cache
def shape(name: str, **parts: str) -> re.Pattern[str]:
    """Matches any line of the shape. `parts` give the names that stand for something else at each use."""
    return re.compile("|".join(_filled(line, parts) for line in _shapes()[name]))


@cache
def each_way(name: str) -> list[re.Pattern[str]]:
    """A pattern for each line of the shape, so that the lines can use the same names for their groups."""
    return [re.compile(_filled(line, {})) for line in _shapes()[name]]


def data_file(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def _filled(line: str, parts: dict[str, str]) -> str:
    return re.sub(r"\{([a-z][\w-]*)\}", lambda name: _piece(parts.get(name[1], name[1])), line)


@cache
def _piece(name: str) -> str:
    if name in _shapes():
        return f"(?:{'|'.join(_filled(line, {}) for line in _shapes()[name])})"
    return _NEGATIONS.get(name) or _WORDS.any_of(name)


@cache
def _shapes() -> dict[str, list[str]]:
    text = "\n".join(data_file(f"shapes/{name}.txt") for name in _SHAPE_FILES)
    parts = re.split(r"(?m)^\[([\w-]+)\]$", re.sub(r"(?m)^#.*", "", text).replace("\n    ", ""))
    return {
        name: list(filter(None, body.split("\n")))
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }
