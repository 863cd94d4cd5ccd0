"""Making a document fit to share. The Markdown and HTML renderers do this unless the user opts out.

Mark as private whatever a teammate could not read in Git: prompts, tool output, commands and paths from
transcripts, and rule files that are untracked or belong to the user. Counts and dates are not private.
In the text that remains, secrets and the user's name in home paths are masked as well.
"""

import re
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from rematch_git.base.home_paths import mask_home_paths
from rematch_git.base.secrets import redact
from rematch_git.output.blocks import Cell, Document, Part, Prose
from rematch_git.output.spans import Private

FLAG = "--include-private"
_NOTE = (
    "Text that is not in Git, such as prompts, tool output and personal rule files, is left out so that you "
    f"can share this. `{FLAG}` adds it."
)


def shareable(document: Document) -> Document:
    """The document without its private parts. If it had any, a last line says how to get them."""
    left_out: list[object] = []
    public: Document = _public(document, left_out)
    return replace(public, blocks=[*public.blocks, Prose(_NOTE, method=True)]) if left_out else public


def masked(text: str) -> str:
    home = Path.home()
    if home.name:  # a container's user may have / as a home
        text = re.sub(rf"(?<![\w./-]){re.escape(str(home))}(?![\w-]|\.\w)", "~", text)
    return mask_home_paths(redact(text))


def _public(value: Any, left_out: list[object]) -> Any:
    """This walks through every field, so a new kind of block is covered without a change here."""
    if isinstance(value, Private):
        left_out.append(value)
        return masked(value.instead)
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, list | tuple):
        left_out += filter(_is_private, value)
        return tuple(_public(item, left_out) for item in value if not _is_private(item))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: _public(getattr(value, f.name), left_out) for f in fields(value)})
    return value


def _is_private(item: object) -> bool:
    if isinstance(item, list | tuple):  # a table's row
        return any(isinstance(cell, Cell) and cell.private for cell in item)
    return isinstance(item, Part) and item.private
