"""Reads regular expressions from a data file. The file has a preface, then sections under `[headings]`."""

import re
from functools import cache
from importlib import resources


@cache
def patterns_in(package: str, name: str, flags: int = 0) -> dict[str, list[re.Pattern[str]]]:
    listing = resources.files(package).joinpath(name).read_text(encoding="utf-8")
    sections = (section.splitlines() for section in listing.strip().split("\n\n")[1:])
    return {heading.strip("[]"): [re.compile(line, flags) for line in lines] for heading, *lines in sections}
