"""Lists of regular expressions beside this file: a preface, then sections under `[headings]`."""

import re
from functools import cache
from importlib import resources


@cache
def patterns_in(name: str, flags: int = 0) -> dict[str, list[re.Pattern[str]]]:
    listing = resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
    sections = (section.splitlines() for section in listing.strip().split("\n\n")[1:])
    return {heading.strip("[]"): [re.compile(line, flags) for line in lines] for heading, *lines in sections}
