"""Makes text safe to print: control characters are written as escapes, so they cannot steer a terminal."""

import re

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def plain_text(text: str) -> str:
    return re.sub(_CONTROLS, lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def plain_line(text: str, width: int | None = None) -> str:
    line = plain_text(" ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"
