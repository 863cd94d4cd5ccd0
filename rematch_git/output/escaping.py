"""Keeping users' text from being read as Markdown, or as a command to a CI runner."""

import re

from rematch_git.base.plain import plain_text

_MARKUP = re.compile(
    r"""[\\`*\[\]|~$]
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word, it is no emphasis
    | \{(?=[-+])                  # GitLab's inline diff
    | ^[-+=](?!\w) | ^[#>]        # a list, a ruler, a heading or a quote
    | (?<=[ ])\#(?=\#*$)          # the end of a heading""",
    re.VERBOSE,
)
_REFERENCE = re.compile(r"[@#!](?=[\w/.])|&(?=\d)|:(?=/|[\w+-]+:)|\bwww(?=\.)")


def markdown_text(line: str) -> str:
    """Text that renders as typed, also in a table cell, and that mentions or links nothing."""
    escaped = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))
    escaped = re.sub(r"<(?! )", "&lt;", re.sub(r"&(?=#?\w+;)", "&amp;", escaped))
    # Forges find mentions, references, addresses and emoji after they resolve escapes. A comment splits them.
    return _REFERENCE.sub(r"\g<0><!-- -->", escaped)


def markdown_code(line: str) -> str:
    fence = _fence(line, 1)
    return f"{fence} {line} {fence}" if "`" in line else f"{fence}{line}{fence}"


def markdown_fenced(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{plain_text(text)}\n{fence}"


def log_line(line: str) -> str:
    """A CI runner takes a line of its log for a command if it starts with `::` or holds `##[`."""
    line = line.replace("##[", "## [")
    return f"./{line}" if line.startswith("::") else line


def _fence(text: str, least: int) -> str:
    """More backticks than any run inside the text, so that nothing in it can close the fence."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
