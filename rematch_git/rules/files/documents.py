"""Markdown files with front matter, as the hosts read them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.entries import export_block
from rematch_git.hosts.settings_files import read_text

LARGEST_FILE = 1_000_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t-].*)*)", re.MULTILINE)
# A comma inside braces or brackets belongs to its glob.
_LIST_ITEM = re.compile(r"(?:\{[^{}]*\}|\([^()]*\)|[^,\n])+")
# A list that YAML refuses, since its globs start with * and have no quotes.
_BRACKETED = re.compile(r"(?s)\A\[(.*)\]\Z|^\s*- +", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class MarkdownFile:
    """A Markdown file, with its front matter in `fields`."""

    fields: dict[str, Any]
    body: str  # with empty lines where the front matter and any exported block stood
    whole: str = ""  # what an agent is given: the body with that block

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return value.strip() if isinstance(value, str) else ""

    def strings(self, *names: str) -> list[str]:
        """Fields that each hold a string or a list of them."""
        values = [self.fields.get(name) for name in names]
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def listed(self, *names: str) -> tuple[str, ...]:
        """Like `strings`, where a string may be a list with commas."""
        values = (_BRACKETED.sub(r"\1", value) for value in self.strings(*names))
        items = (item.strip(" \"'") for value in values for item in _LIST_ITEM.findall(value))
        return tuple(dict.fromkeys(filter(None, items)))


def read_document(path: Path) -> MarkdownFile:
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise RematchError(f"{path} is larger than {LARGEST_FILE:,} bytes; split it")
    return document_of(read_text(path), path)


def document_of(whole: str, path: Path) -> MarkdownFile:
    if "\0" in whole:
        raise RematchError(f"{path} is not UTF-8 text; save it as UTF-8")
    try:
        text = export_block.blanked(whole)
    except RematchError as error:
        raise RematchError(f"{path}: {error}") from error
    found = _FRONT_MATTER.match(text)
    if not found or not _FIELD.search(found[1]):
        return MarkdownFile({}, text, whole)
    fields = {name: _value(value) for name, value in _FIELD.findall(re.sub(r"\n\s*\n", "\n", found[1]))}
    blank = "\n" * found[0].count("\n")
    return MarkdownFile(fields, blank + text[found.end() :], blank + whole[found.end() :])


def _value(source: str) -> Any:
    """Each field is parsed alone, because Cursor writes `globs: *.ts`, which is not YAML."""
    from ruamel.yaml import YAML  # slow to import, and most rule files have no front matter
    from ruamel.yaml.error import YAMLError

    try:
        value = YAML(typ="safe").load(f"field:{source}")
    except (YAMLError, ValueError):
        value = None
    return value["field"] if isinstance(value, dict) and "field" in value else source.strip()
