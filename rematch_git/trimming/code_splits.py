"""Recognises a code block that was cut into parts, with no line changed."""

from collections import Counter
from collections.abc import Iterable

from rematch_git.rules.code_blocks import FENCE, prose_of
from rematch_git.rules.rule import Rule
from rematch_git.trimming.staying import is_only_a_label


def parts_of(old: Rule, rules: Iterable[Rule]) -> list[Rule]:
    """The rules that together have each statement of its code once, and no other words. Else none."""
    statements, prose = _statements(old), _prose(old)
    left, parts = Counter(statements), []
    for rule in rules if statements[1:] else ():
        own, rest = _statements(rule), iter(statements)
        is_led_alike = rule.lead == old.lead or (is_only_a_label(rule.lead) and is_only_a_label(old.lead))
        is_in_order = own and all(each in rest for each in own)
        if is_in_order and is_led_alike and _prose(rule) == prose and Counter(own) <= left:
            parts.append(rule)
            left -= Counter(own)
    return parts if parts[1:] and not left else []


def _prose(rule: Rule) -> list[str]:
    return prose_of(rule.own_words).split()


def _statements(rule: Rule) -> list[str]:
    """Each line of code, with the comments right above it and the lines that continue it."""
    found: list[str] = []
    for block in FENCE.finditer(rule.own_words):
        above = ""
        for line in map(str.rstrip, block["code"].split("\n")):
            continues = above.startswith(("#", "//")) or above.endswith("\\") or line[:1] in " \t)]}"
            if line and found and continues:
                found[-1] += f"\n{line}"
            elif line:
                found.append(line)
            above = line
    return found
