"""The block that `rematch export` keeps in a file that belongs to the user."""

import re
from collections.abc import Sequence

from rematch_git.base.errors import RematchError

BEGIN = "<!-- rematch:begin v1 (`rematch export` rewrites this block; edit the entries instead) -->"
END = "<!-- rematch:end -->"
_HEADING = "## Lessons learned in this repository"
_IGNORE, _IGNORE_END = "<!-- prettier-ignore-start -->", "<!-- prettier-ignore-end -->"
_MARKER = re.compile(r"\[rematch exported=[\w@.-]+\]")
_EDGE = re.compile(r"(?m)(?:^|(?<=\A\ufeff))[ \t]*<!-- rematch:(begin|end)\b[^\n]*?-->[ \t]*(?=\r?$)")


def marker(trial: str) -> str:
    return f"[rematch exported={trial}]"


def with_block(text: str, lines: Sequence[str]) -> str:
    """`text` with these lines as its block, or without a block when there are none.

    Adding a block and taking it out again gives back the very same text.
    """
    span = _span(text)
    last_ending = re.findall(r"\r\n?|\n", text[: span[1]] if span else text)[-1:]
    newline = "\n" if last_ending in ([], ["\n"]) else "\r\n"
    block = newline.join([BEGIN, "", _HEADING, "", _IGNORE, "", *lines, "", _IGNORE_END, "", END])
    if span and lines and says_the_same(text[span[0] : span[1]], block):
        return text
    if not span:
        if not lines:
            return text
        # If the file had no final newline, none is added, so that removing the block restores the file
        # exactly.
        if text and not text.endswith("\n"):
            return text + 2 * newline + block
        return text + (newline if text else "") + block + newline
    before, after = text[: span[0]], text[span[1] :]
    if lines:
        return before + block + after
    if not after:
        return before.removesuffix(2 * newline)
    if before.endswith(2 * newline) or (before == newline and after == newline):
        before = before.removesuffix(newline)
    return before + after.removeprefix(newline)


def says_the_same(one: str, other: str) -> bool:
    """Whether two exports have the same markers, and differ only in what a Markdown formatter
    would change.
    """
    return _unformatted(one) == _unformatted(other) and _MARKER.findall(one) == _MARKER.findall(other)


def _unformatted(markdown: str) -> list[str]:
    plain = re.sub(r"(?m)^[*+] ", "- ", markdown.replace(_IGNORE, "").replace(_IGNORE_END, ""))
    return re.sub(r"\\?[*_]", "_", plain).split()


def block_in(text: str) -> str:
    span = _span(text)
    return text[span[0] : span[1]] if span else ""


def blanked(text: str) -> str:
    """`text` with empty lines in place of its block, so that the other lines keep their numbers."""
    block = block_in(text)
    return text.replace(block, "\n" * block.count("\n"), 1)


def _span(text: str) -> tuple[int, int] | None:
    edges = list(_EDGE.finditer(text))
    if not edges:
        return None
    if [edge[1] for edge in edges] != ["begin", "end"]:
        lines = ", ".join(str(text.count("\n", 0, edge.start()) + 1) for edge in edges[:10])
        raise RematchError(
            f"the rematch:begin and rematch:end comments (line {lines}) are not one pair; "
            "repair or delete the block"
        )
    return edges[0].start(), edges[1].end()
