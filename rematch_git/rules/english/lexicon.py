"""The word lists in `lexicon.txt`."""

import re
from functools import cache
from importlib import resources


@cache
def _lists() -> dict[str, list[str]]:
    text = resources.files(__package__).joinpath("lexicon.txt").read_text(encoding="utf-8")
    parts = re.split(r"(?m)^\[([\w-]+)\]$", re.sub(r"(?m)^#.*", "", text))
    return {
        name: [item.strip() for item in re.split(r"[,\n]", body) if item.strip()]
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(_lists()[name])


@cache
def phrases(name: str) -> re.Pattern[str]:
    """Finds any phrase of a list. Only Latin and Cyrillic ones must stand as whole words."""
    forms = [
        rf"(?<!\w){_spelled(phrase)}(?!\w)" if re.match("[a-zà-žа-я]", phrase) else re.escape(phrase)
        for phrase in sorted(_lists()[name], key=len, reverse=True)
    ]
    return re.compile("|".join(forms), re.IGNORECASE)


def _spelled(phrase: str) -> str:
    return re.escape(phrase).replace(r"\*", r"\w*").replace("'", "['’]?")
