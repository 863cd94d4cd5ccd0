"""Users' text stays text, in a terminal and in Markdown."""

import re

from rematch_git.core.plain import plain_line, plain_text

__all__ = ["markdown_text", "terminal_line", "terminal_text"]

terminal_text = plain_text
terminal_line = plain_line


def markdown_text(text: str) -> str:
    """One line that renders as typed, also in a table cell, and that mentions or links nothing."""
    escaped = re.sub(r"[\\`*_{}\[\]|~$!#+]|^[-=]|(?<=\d)[.)](?= )", r"\\\g<0>", plain_line(text))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # Forges find mentions, references, addresses and emoji after they resolve escapes. A comment splits them.
    return re.sub(r"(@|\\#|\\!|:|\bwww)(?=[\w/.])", r"\1<!-- -->", escaped)
