"""Reads the drawing of a directory tree."""

import re
from collections.abc import Iterator

_ITEM = re.compile(r"^(?:([│| \t]*(?:[├└]─+|[|`+]--) *)(\S+)|( *)(\S+/)(?= |$))", re.MULTILINE)


def items_in(drawing: str) -> Iterator[tuple[str, str]]:
    """Each item's name, and the folder in which it is drawn.

    A single top folder is left out, since it often stands for the checkout itself.
    """
    items = [(len(found[1] or found[3]), found[2] or found[4]) for found in _ITEM.finditer(drawing)]
    has_top = bool(items) and all(depth > items[0][0] for depth, _ in items[1:])
    above: list[tuple[int, str]] = []
    for at, (depth, name) in enumerate(items):
        above = [each for each in above if each[0] < depth]
        yield name, "".join(f"{folder.rstrip('/')}/" for _, folder in above)
        if at or not has_top:
            above.append((depth, name))
