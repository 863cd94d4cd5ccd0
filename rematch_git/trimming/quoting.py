"""The words of rule files, as the check quotes them."""

import re

from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.rules.code_blocks import CODE_SPAN, prose_of
from rematch_git.rules.english.reader import kind_of
from rematch_git.rules.english.sentences import sentences_in
from rematch_git.rules.rule import Rule

LONGEST = 300  # characters
_LONGEST_ORDER = 600
_CODE_OR_MARKUP = re.compile(
    rf"{CODE_SPAN.pattern}|\[(?P<label>[^\]]*)\]\((?P<target>[^\s)]+)\)"
    r"|(?<![\w/*])\*\*(?![\s/])(?P<bold>.+?)\*\*(?![\w/])"
)


def quoted(rule: Rule) -> str:
    return _in_quotes(re.sub(r"(?m)^(?:`{3,}|~{3,}).*$", "`", rule.text))


def quoted_order(rule: Rule) -> str:
    """Without its code blocks. Of a long rule, only the orders, so that none is cut off."""
    parts = [prose_of(rule.text)]
    if len(parts[0]) > _LONGEST_ORDER:
        parts = [each for each in sentences_in(parts[0]) if kind_of(each) == "instruction"] or parts
    return " … ".join(_in_quotes(part, _LONGEST_ORDER) for part in parts) if parts[0] else quoted(rule)


def quoted_pointer(line: str) -> str:
    """A table row is quoted as its cells."""
    cells = (cell.strip() for cell in re.split(r"(?<!\\)\|", line)) if line.startswith("|") else [line]
    return _in_quotes(" → ".join(filter(None, cells)), _LONGEST_ORDER)


def _in_quotes(text: str, longest: int = LONGEST) -> str:
    return f"“{plain_line(_CODE_OR_MARKUP.sub(_without_markup, ' '.join(redact(text).split())), longest)}”"


def _without_markup(found: re.Match[str]) -> str:
    if target := found["target"]:
        is_named = found["label"].strip("`") in target
        return f"`{target}`" if is_named else f"{found['label']} (`{target}`)"
    return _CODE_OR_MARKUP.sub(_without_markup, found["bold"]) if found["bold"] else found[0]
