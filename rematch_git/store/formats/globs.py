"""Checks the globs in entries and in the policy, and refuses those that are unusable or expand too far."""

import re

import bracex

MOST_EXPANSIONS = 256
_MOST_BRACES = 8


def glob_fault(pattern: str) -> str | None:
    if re.search(r"\\[\w*]", pattern):
        return f"the glob {pattern} has backslashes; separate folders with / on every system"
    if pattern.count("{") > _MOST_BRACES or _explodes(pattern):
        return (
            f"the braces in {pattern[:60]} stand for too many globs (the limit is {MOST_EXPANSIONS}); use *"
        )
    return None


def _explodes(pattern: str) -> bool:
    try:
        bracex.expand(pattern, limit=MOST_EXPANSIONS)
    except bracex.ExpansionLimitException:
        return True
    return False
