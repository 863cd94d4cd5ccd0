"""Changing single keys of a YAML file. Every other byte stays as its author saved it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rematch_git.store.formats.yaml_faults import bad
from rematch_git.store.formats.yaml_text import inline_text, pair_text
from rematch_git.store.formats.yaml_tree import NEWEST_FORMAT, Limits, Node, key_of, parse_tree


def edited(data: bytes, path: str, changes: Mapping[str, object], newest: int = NEWEST_FORMAT) -> bytes:
    """Set keys such as `pinned` or `caps.kept_general`; None removes one.

    Only the first dot divides, since the name in `domains.frontend.forms` has dots of its own.
    """
    tree = parse_tree(data, path, Limits(format=newest))
    for key, value in changes.items():
        source = _changed(tree.source, tree.root, key.split(".", 1), value)
        if source is None:
            raise bad(path, 1, f"a YAML alias or `?` key is in the way of {key}; change it by hand")
        data = source.encode(tree.encoding)
        tree = parse_tree(data, path, Limits())
    return data


def _changed(source: str, mapping: Node, keys: Sequence[str], value: object) -> str | None:
    name, below = keys[0], keys[1:]
    pairs = mapping.pairs or ()
    found = next((pair for pair in pairs if key_of(pair[0]) == name.replace("-", "_")), None)
    if found and below and found[1].pairs is not None:
        if found[1].alias:
            return None
        if value is not None or [key_of(key) for key, _ in found[1].pairs] != [below[0].replace("-", "_")]:
            return _changed(source, found[1], below, value)
        below = ()  # its last key is being removed, so remove the mapping too
    if value is None and (below or not found):
        return source
    value = {below[0]: value} if below else value
    if mapping.flow:
        others = [source[pair[0].start : pair[1].end] for pair in pairs if pair is not found]
        added = [] if value is None else [f"{inline_text(name)}: {inline_text(value)}"]
        return _spliced(source, mapping, "{" + ", ".join([*others, *added]) + "}")

    if any(source[_line_start(source, key.start) : key.start].strip(" ") for key, _ in pairs):
        return None
    line_end = next(iter(re.findall(r"\r\n?|\n", source)), "\n")
    indent = pairs[0][0].start - _line_start(source, pairs[0][0].start) if pairs else 0
    text = pair_text(name, value, indent).replace("\n", line_end)
    if not found:
        at = _line_end(source, mapping.end) if pairs else len(source)
        before = line_end if _line_start(source, at) < at else ""
        return source[:at] + before + " " * indent + text + line_end + source[at:]
    key, old = found
    span = replace(key, end=old.end)
    if value is None:
        return source[: _line_start(source, span.start)] + source[_line_end(source, span.end) :]
    first, broken, rest = text.partition(line_end)
    comment = source[span.end : _line_end(source, span.end)].rstrip("\r\n")
    return _spliced(source, replace(span, end=span.end + len(comment)), first + comment + broken + rest)


def _spliced(source: str, span: Node, text: str) -> str:
    return source[: span.start] + text + source[span.end :]


def _line_start(source: str, at: int) -> int:
    return max(source.rfind(mark, 0, at) for mark in "\r\n\ufeff") + 1


def _line_end(source: str, at: int) -> int:
    """Return the position just after the end of the line."""
    found = re.compile(r"\r\n?|\n").search(source, at)
    return found.end() if found else len(source)
