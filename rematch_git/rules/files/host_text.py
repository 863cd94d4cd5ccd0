"""Rule files and settings as a host reads them. Many trees share a rule file, so each is parsed once."""

import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts.settings_files import json_in
from rematch_git.rules.files.blocks import includes_in, without_block_comments
from rematch_git.rules.files.documents import MarkdownFile, document_of


@dataclass(frozen=True, slots=True)
class HostText:
    document: MarkdownFile
    whole: str
    stripped: str  # with empty lines in place of the front matter and of comments on their own lines
    includes: tuple[str, ...]


@lru_cache(maxsize=4096)
def host_text(content: bytes) -> HostText:
    whole = decoded(content)
    try:
        document = document_of(whole, Path())
    except RematchError:  # reading the file's rules reports the fault
        document = MarkdownFile({}, whole, whole)
    stripped = without_block_comments(document.whole)
    return HostText(document, whole, stripped, tuple(includes_in(document.body)))


def settings_in(files: Iterable[tuple[str, bytes]]) -> list[dict[str, Any]]:
    """A host's settings, from each file's name and content. The host cannot use a malformed file either."""
    found = []
    for name, content in files:
        with suppress(ValueError, RecursionError):
            text = decoded(content)
            found.append(tomllib.loads(text) if name.endswith(".toml") else json_in(text, lenient=True))
    return [settings for settings in found if isinstance(settings, dict)]


def decoded(content: bytes) -> str:
    return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="replace"))
