"""Tests a tool call against a guard's patterns.

The hook imports this module, so it does not import `Entry`.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from rematch_git.entries.entry import Guard

SECONDS_PER_GUARD = 0.25
_LEAST_SECONDS = 0.002  # with less, an ordinary search can time out by chance


def matches(
    guard: Guard,
    command: str,
    paths: Sequence[str],
    written: str,
    failures: int = 0,
    seconds: float = SECONDS_PER_GUARD,
) -> bool | None:
    """Whether the call matches every part of the guard, or None if a search timed out.

    A faulty guard never matches.

    `paths` are the files that the call changes, relative to the worktree. `failures` is how often
    this very call has just failed. All the searches together get `seconds`.
    """
    if failures < (guard.failures or 0) or guard_fault(guard):
        return False
    return all_found(dict(patterns_of(guard)), command, paths, written, seconds)


def all_found(
    patterns: dict[str, str], command: str, paths: Sequence[str], written: str, seconds: float
) -> bool | None:
    """Whether every pattern is found, or None if a search timed out.

    The caller has checked that they are valid.
    """
    if not patterns:
        return True
    from rematch_git.base.regexes import found

    subjects = {"command": [command], "path": paths, "text": [written]}
    searches = [(pattern, subjects[part]) for part, pattern in patterns.items()]
    share = max(_LEAST_SECONDS, seconds / max(1, sum(len(texts) for _, texts in searches)))
    for pattern, texts in searches:
        results = [found(pattern, text, share) for text in texts if text]
        if not any(results):
            return None if None in results else False
    return True


def guard_fault(guard: Guard) -> str | None:
    """Say why the guard cannot work and how to fix it, or return None if it can."""
    from rematch_git.base.regexes import regex_fault

    patterns = dict(patterns_of(guard))
    if not patterns and not guard.failures:
        return "guard has no pattern; give it a `command`, `path` or `text`"
    if "command" in patterns and len(patterns) > 1:
        return "guard cannot match: `command` is for shell calls, `path` and `text` for edits; keep one kind"
    if re.search(r"(^|/)\*", guard.path or ""):
        return r"guard path is a glob, but must be a regular expression, such as ^src/.*\.js$"
    faults = (f"guard {part} {fault}" for part, text in patterns.items() if (fault := regex_fault(text)))
    return next(faults, None)


def patterns_of(guard: Guard) -> Iterator[tuple[str, str]]:
    """Yield the name and pattern of each part that the guard sets."""
    parts = {"command": guard.command, "path": guard.path, "text": guard.text}
    return ((part, pattern) for part, pattern in parts.items() if pattern is not None)
