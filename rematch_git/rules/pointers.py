"""Recognises a line that only sends the agent to a page, such as those that a trim leaves behind."""

import re

from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.rule import Rule

_PAGE = r"(?:\[[^\]]*\]\([^)\s]+\.mdx?(?:#[^)\s]*)?\)|`[^`]+\.mdx?`|[\w./-]+\.mdx?\b)"
_READING = re.compile(rf"(?i)\b(?:read|see|consult|refer to):? {_PAGE}")
# A second sentence or a second verb may be an order of its own.
_MORE = re.compile(r"(?i)[.;!] \S|\b(?:never|not|then|and (?:run|use|add|update))\b|n't\b")


def is_pointer(rule: Rule) -> bool:
    """An example is "Before you change the schema, read `docs/schema.md`."."""
    rest, pages = _READING.subn("", rule.own_words)
    return bool(pages) and not _MORE.search(CODE_SPAN.sub("", rest))
