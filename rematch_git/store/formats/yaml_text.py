"""Writing YAML.

Decision files are named by their bytes, so two clones must write the same ones whichever release of a YAML
library each has. That is why the few forms that rematch needs are spelled out here.
"""

import re
from collections.abc import Mapping
from datetime import datetime

from rematch_git.core.times import iso

_WIDTH = 100
_OTHER_TYPE = re.compile(
    r"y|n|yes|no|on|off|true|false|null|\.inf|\.nan|0[xob][\da-f_]+|[\d.][\d_.:+-]*(?:e[+-]?\d+)?|\d{4}-\d\d?-\d.*",
    re.IGNORECASE,
)
_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r", '"': '\\"', "\\": "\\\\"}


class Inline(dict[str, object]):
    """A mapping that is written on one line."""


def yaml_bytes(fields: Mapping[str, object]) -> bytes:
    """Fields that are None, False or empty are left out."""
    given = {key: value for key, value in fields.items() if value or type(value) in (int, float)}
    return "".join(f"{pair_text(key, value)}\n" for key, value in given.items()).encode()


def pair_text(key: str, value: object, indent: int = 0) -> str:
    """`key: value`, for a key that stands in the given column."""
    if isinstance(value, Mapping) and value and not isinstance(value, Inline):
        head, lines = "", [pair_text(name, part, indent + 2) for name, part in value.items()]
    elif isinstance(value, list | tuple) and indent + len(key) + len(inline_text(value)) > _WIDTH:
        head, lines = "", [f"- {inline_text(item)}" for item in value]
    elif isinstance(value, str) and _fits_a_block(value):
        head, lines = " |" if value.endswith("\n") else " |-", value.removesuffix("\n").split("\n")
    else:
        head, lines = " " + (_scalar(value, "") if isinstance(value, str) else inline_text(value)), []
    below = [" " * (indent + 2) + line if line else "" for line in lines]
    return "\n".join([f"{inline_text(key)}:{head}", *below])


def inline_text(value: object) -> str:
    if isinstance(value, Mapping):
        return (
            "{" + ", ".join(f"{inline_text(key)}: {inline_text(part)}" for key, part in value.items()) + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline_text, value)) + "]"
    if isinstance(value, datetime):
        return iso(value)
    if isinstance(value, bool | int | float):
        return str(value).lower()
    return _scalar(str(value), ",[]{}:?")


def _scalar(text: str, reserved: str) -> str:
    if (
        re.match(r"[\w./(]", text)
        and text.isprintable()
        and not re.search(r": | #|[: ]$|^\.\.\.", text)
        and not any(mark in text for mark in reserved)
        and not _OTHER_TYPE.fullmatch(text)
    ):
        return text
    if text.isprintable() and ("\\" in text or '"' in text):
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    return f"\\u{ord(character):04X}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08X}"


def _fits_a_block(text: str) -> bool:
    body = text.removesuffix("\n")
    return (
        "\n" in text
        and bool(body)
        and body == body.strip()
        and not re.search(r"[ \t]\n", body)  # editors and hooks strip trailing blanks
        and body.replace("\n", "").replace("\t", "").isprintable()
    )
