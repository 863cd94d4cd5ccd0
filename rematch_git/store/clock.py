"""The time, which REMATCH_NOW overrides."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from rematch_git.base.errors import RematchError
from rematch_git.base.times import CLOCK_SLACK, utc

_fixed: ContextVar[datetime | None] = ContextVar("fixed", default=None)


@contextmanager
def standing_at(moment: datetime) -> Iterator[None]:
    token = _fixed.set(moment)
    try:
        yield
    finally:
        _fixed.reset(token)


def horizon() -> datetime:
    """Return the latest date that is believable. Anything later comes from a wrong clock."""
    return now() + CLOCK_SLACK


def now() -> datetime:
    if fixed := _fixed.get():
        return fixed
    given = os.environ.get("REMATCH_NOW")
    try:
        return utc(datetime.fromisoformat(given) if given else datetime.now(UTC))
    except (ValueError, OverflowError):
        raise RematchError(f"REMATCH_NOW is {given!r}; give an ISO time such as 2026-12-05T16:00Z") from None
