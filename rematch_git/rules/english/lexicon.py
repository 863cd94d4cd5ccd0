"""The word lists in the folder `words`, by name. `WordLists` describes the files and these functions."""

from rematch_git.base.word_lists import WordLists

_WORDS = WordLists(
    __package__, *(f"words/{name}.txt" for name in ("rules", "complaints", "checks", "subjects", "programs"))
)
any_of = _WORDS.any_of
items = _WORDS.items
listed = _WORDS.listed
phrases = _WORDS.phrases
stems = _WORDS.stems
