"""Named lists of words and phrases, read from text files.

In such a file, a line `[name]` starts a list, commas and line ends separate its items, and a line that starts
with `#` is a comment. In patterns, `*` stands for the rest of a word, and an apostrophe may be curly or
missing.
"""

import re
from collections.abc import Iterable
from functools import cache
from importlib import resources

from rematch_git.base.words import stem


class WordLists:
    """The lists in some files of a package. Each result is worked out once, when it is first asked for."""

    def __init__(self, package: str, *files: str) -> None:
        self._package, self._files = package, files
        self._lists = cache(self._read)
        self.listed = cache(self._listed)
        self.stems = cache(self._stems)
        self.phrases = cache(self._phrases)

    def items(self, name: str) -> list[str]:
        """The items of a list, in the order of the file."""
        return self._lists()[name]

    def any_of(self, *names: str) -> str:
        """A piece of a regular expression that matches any item of these lists, trying the longest first."""
        return f"(?:{'|'.join(map(_as_pattern, _longest_first(i for n in names for i in self.items(n))))})"

    def _listed(self, name: str) -> frozenset[str]:
        return frozenset(self.items(name))

    def _stems(self, name: str) -> frozenset[str]:
        return frozenset(map(stem, self.items(name)))

    def _phrases(self, name: str) -> re.Pattern[str]:
        """Finds any item in a text, in any case. Latin and Cyrillic items must stand as whole words."""
        endings: dict[str, list[str]] = {}  # by first letter, so that few items are tried at each word
        forms = []
        for item in _longest_first(self.items(name)):
            if re.match("[a-zà-žа-я]", item):
                endings.setdefault(item[0], []).append(_as_pattern(item[1:]))
            else:
                forms.append(re.escape(item))
        if endings:
            whole = "|".join(f"{first}(?:{'|'.join(rests)})" for first, rests in endings.items())
            forms.append(rf"(?<!\w)(?:{whole})(?!\w)")
        return re.compile("|".join(forms), re.IGNORECASE)

    def _read(self) -> dict[str, list[str]]:
        folder = resources.files(self._package)
        text = "\n".join(folder.joinpath(file).read_text(encoding="utf-8") for file in self._files)
        parts = re.split(r"(?m)^\[([\w-]+)\]$", re.sub(r"(?m)^#.*", "", text))
        return {
            name: [item.strip() for item in re.split(r"[,\n]", body) if item.strip()]
            for name, body in zip(parts[1::2], parts[2::2], strict=True)
        }


def _longest_first(items: Iterable[str]) -> list[str]:
    return sorted(items, key=len, reverse=True)


def _as_pattern(item: str) -> str:
    return re.escape(item).replace(r"\*", r"\w*").replace("'", "['’]?")
