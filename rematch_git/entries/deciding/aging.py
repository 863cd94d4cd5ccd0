"""Works out a trial's age, counting only the time in which sessions could have been given the entry."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from rematch_git.entries.counters import Outcome

# When an entry first shows up on a branch, we cannot tell when it arrived. We assume at most this long ago.
UNSEEN = timedelta(days=3)


def aged(sessions: Iterable[tuple[Outcome, bool]], admitted: datetime, home: str | None) -> Iterator[Outcome]:
    """Yield the sessions that could have had the entry, each with the trial's age at that time.

    `sessions` are all sessions since the admission, in time order, each with whether it could have had the
    entry. `home` is the branch on which the entry was admitted, if that is known.
    """
    age, last, having = timedelta(), admitted, {home}
    for outcome, could in sessions:
        if not could:
            having.discard(outcome.branch)
            continue
        age += outcome.at - last if outcome.branch in having else min(outcome.at - last, UNSEEN)
        last = outcome.at
        having.add(outcome.branch)
        yield replace(outcome, days_old=age / timedelta(days=1))
