"""The time, which REMATCH_NOW overrides."""

import os
from datetime import UTC, datetime

from rematch_git.core.errors import RematchError
from rematch_git.core.times import utc


def now() -> datetime:
    given = os.environ.get("REMATCH_NOW")
    try:
        return utc(datetime.fromisoformat(given) if given else datetime.now(UTC))
    except (ValueError, OverflowError):
        raise RematchError(f"REMATCH_NOW is {given!r}; give an ISO time such as 2026-12-05T16:00Z") from None
