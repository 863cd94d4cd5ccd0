"""How old a trial is: the time for which agents could have had the entry, as the sessions show it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from rematch_git.entries.counters import Outcome

# Where an entry is new on a branch, nothing says when it got there. A weekend is the most that is assumed.
UNSEEN = timedelta(days=3)


def aged(sessions: Iterable[tuple[Outcome, bool]], admitted: datetime, home: str | None) -> Iterator[Outcome]:
    """Those that could have had the entry, each with its age then.

    `sessions` are all since the admission, in time order, each with whether it could. `home` is the branch
    on which the entry was admitted, if that is known.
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
