"""Writes YAML with ruamel.yaml, choosing the quoting and layout that are easiest to review."""

import io
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from ruamel.yaml import YAML, events
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver

from rematch_git.base.times import iso
from rematch_git.store.formats.formatter_header import with_header

_WIDTH = 100  # a longer list gets a line for each item
# Other tools read these files too, and to YAML 1.1 a plain `no` is false.
_RESOLVERS = [VersionedResolver(version=version) for version in ((1, 1), (1, 2))]


class Inline(dict[str, object]):
    """A mapping that is written on one line."""


def yaml_bytes(fields: Mapping[str, object], *, distinct: bool = False) -> bytes:
    """Write the fields as a YAML file, leaving out None, False and empty ones.

    `with_header` explains `distinct`.
    """
    given = {key: value for key, value in fields.items() if value or type(value) in (int, float)}
    return with_header(f"{_emitted(_events(given))}\n".encode(), distinct=distinct)


def pair_text(key: str, value: object, indent: int = 0) -> str:
    """`key: value`, for a key that stands in the given column."""
    first, *rest = _emitted(_events({key: value})).split("\n")
    return "\n".join([first, *(" " * indent + line if line else "" for line in rest)])


def inline_text(value: object) -> str:
    """Write a value as YAML that can stand between brackets or braces."""
    return _emitted(_events([value], inline=True))[1:-1]


def _emitted(content: Iterable[events.Event]) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 2**30
    yaml.indent(mapping=2, sequence=4, offset=2)
    start = [events.StreamStartEvent(), events.DocumentStartEvent()]
    yaml.emit([*start, *content, events.DocumentEndEvent(), events.StreamEndEvent()], stream)
    return stream.getvalue().removesuffix("\n")


def _events(value: object, *, inline: bool = False) -> Iterator[events.Event]:
    if isinstance(value, Mapping):
        inline = inline or isinstance(value, Inline)
        yield events.MappingStartEvent(None, None, True, flow_style=inline)
        for key, part in value.items():
            yield from _events(key)
            yield from _events(part, inline=inline)
        yield events.MappingEndEvent()
    elif isinstance(value, list | tuple):
        yield events.SequenceStartEvent(None, None, True, flow_style=inline or len(str(value)) <= _WIDTH)
        for item in value:
            yield from _events(item, inline=True)
        yield events.SequenceEndEvent()
    elif isinstance(value, datetime | bool | int | float):
        yield _scalar(iso(value) if isinstance(value, datetime) else str(value).lower(), None)
    else:
        yield _scalar(str(value), _style(str(value), inline))


def _scalar(text: str, style: str | None) -> events.ScalarEvent:
    return events.ScalarEvent(None, None, (style is None, True, False), text, style=style)


def _style(text: str, inline: bool) -> str | None:
    """Choose how to quote a text. None means no quotes, unless ruamel.yaml finds that it needs them."""
    if not text.isprintable():
        return "|" if not inline and _fits_a_block(text) else '"'
    is_text = all(str(each.resolve(ScalarNode, text, (True, False))).endswith(":str") for each in _RESOLVERS)
    # rematch's own reader takes a curly quote at the start for a quotation mark.
    starts_plainly = text[:1].isalnum() or text.startswith(("_", ".", "/", "("))
    marks = ",[]{}:?" if inline else (": ",)
    if is_text and starts_plainly and not any(mark in text for mark in (*marks, " #")):
        return None
    return "'" if "\\" in text or '"' in text else '"'


def _fits_a_block(text: str) -> bool:
    body = text.removesuffix("\n")
    return (
        "\n" in text
        and bool(body)
        and body == body.strip()
        and all(line == line.rstrip() for line in body.split("\n"))  # editors and hooks strip trailing blanks
        and body.replace("\n", "").replace("\t", "").isprintable()
    )
