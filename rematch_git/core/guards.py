"""Guards: does a tool call match an entry's patterns?"""

import math
import re
from collections.abc import Iterator, Sequence

from rematch_git.core.entry import Guard

SECONDS_PER_GUARD = 0.25
_LEAST_SECONDS = 0.002  # with less, an ordinary search can time out by chance
MOST_COPIES = 10_000


def matches(
    guard: Guard,
    command: str,
    paths: Sequence[str],
    written: str,
    failures: int = 0,
    seconds: float = SECONDS_PER_GUARD,
) -> bool:
    """Whether every part of the guard holds. A pattern that is faulty or too slow matches nothing.

    `paths` are the files that the call changes, relative to the worktree. `failures` is how often
    this very call has just failed. All the searches together get `seconds`.
    """
    if failures < (guard.failures or 0) or guard_fault(guard):
        return False
    subjects = {"command": [command], "path": paths, "text": [written]}
    searches = [(pattern, subjects[part]) for part, pattern in patterns_of(guard)]
    share = max(_LEAST_SECONDS, seconds / max(1, sum(len(texts) for _, texts in searches)))
    return all(_found(pattern, texts, share) for pattern, texts in searches)


def guard_fault(guard: Guard) -> str | None:
    """Why the guard cannot work, with the way out; None when it can."""
    patterns = dict(patterns_of(guard))
    if not patterns and not guard.failures:
        return "guard has no pattern; give it a `command`, `path` or `text`"
    if "command" in patterns and len(patterns) > 1:
        return "guard cannot match: `command` is for shell calls, `path` and `text` for edits; keep one kind"
    if re.search(r"(^|/)\*", guard.path or ""):
        return r"guard path is a glob, but must be a regular expression, such as ^src/.*\.js$"
    faults = (f"guard {part} {fault}" for part, text in patterns.items() if (fault := _pattern_fault(text)))
    return next(faults, None)


def patterns_of(guard: Guard) -> Iterator[tuple[str, str]]:
    """Each pattern that is given, with the name of its part."""
    parts = {"command": guard.command, "path": guard.path, "text": guard.text}
    return ((part, pattern) for part, pattern in parts.items() if pattern is not None)


def _found(pattern: str, texts: Sequence[str], seconds_each: float) -> bool:
    import regex

    try:
        return any(text and regex.search(pattern, text, timeout=seconds_each) for text in texts)
    except (TimeoutError, MemoryError):
        return False


def _pattern_fault(pattern: str) -> str | None:
    import regex

    if not pattern.strip():
        return "is empty; write a regular expression, or remove the line"
    if "\b" in pattern:
        return r"holds a backspace, which is what \b means in double quotes; use single quotes"
    if _copies(pattern) > MOST_COPIES:
        return "repeats too much; use smaller counts and fewer nested groups"
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        return f"is no regular expression ({error}); put a backslash before signs that mean themselves"
    return None


def _copies(pattern: str) -> int:
    """At most how often compiling writes one piece out: it unrolls repeats, and no timeout covers that."""
    repeats = re.findall(r"(\)?)\s*(?:\+|\{(\d{1,9}))", pattern)
    of_groups = [int(count or 1) + 1 for group, count in repeats if group]
    return math.prod(of_groups) * max((int(count or 1) for group, count in repeats if not group), default=1)
