"""What the simulated team's sessions really were, and the statuses that they allow. It imports no product.

A clone decides on the sessions that have reached it, so the order of merges can choose between statuses.
A status is right when the sessions known to the clone that first gave it earn it, and all sessions together
call for no other.
"""

import re
from bisect import insort
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

MONTH = timedelta(days=30)
WEEKEND = timedelta(days=3)
SLACK = timedelta(days=1)


class Match(NamedTuple):
    at: datetime  # as the session states it
    session: str
    trouble: str | None


class Tally:
    def __init__(self):
        self.matches = defaultdict(list)  # by marker, in the order of their dates
        self.given = defaultdict(list)  # by marker: the true dates of the sessions that had it
        self.reached = defaultdict(lambda: {"provisional"})  # by marker: the statuses that some clone earned
        self.reached_main = {}  # by lesson

    def add(self, injected, lesson, match, *, misdated=False):
        for marker in re.findall(r"entry=([^\]]+)\]", injected):
            self.given[marker] += [match.at] * (not misdated)
            if marker.startswith(f"{lesson}@"):
                insort(self.matches[marker], match)

    def counters(self, marker):
        troubles = [match.trouble for match in self.matches[marker]]
        return len(troubles), troubles.count("recurrence"), troubles.count("harm")

    def is_earned(self, marker, status, known, now):
        """Whether a clone that knows these sessions may be the first to give the status."""
        matches = [match for match in self.matches[marker] if match.session in known]
        troubles = [match.trouble for match in matches]
        rare_until = min(matches[2].at, now) if len(matches) > 2 else now
        age = rare_until - self.reached_main.get(marker.partition("@")[0], now)
        return {
            "kept": troubles[:4] == [None] * 4,
            "retired": troubles.count("recurrence") >= 2 or troubles.count("harm") >= 2,
            "dormant": age >= MONTH - WEEKEND - SLACK or (len(matches) >= 12 and any(troubles[:4])),
        }[status]

    def final(self, marker):
        """The statuses in which the trial may rest once every clone has every session."""
        unsettled = {"provisional": self._is_due(marker), "kept": self._has_soured(marker)}
        return {status for status in self.reached[marker] if not unsettled.get(status)}

    def _is_due(self, marker):
        matched, recurrence, harm = self.counters(marker)
        first = [match.trouble for match in self.matches[marker][:4]]
        given = self.given[marker]
        age = sum((min(later - earlier, WEEKEND) for earlier, later in pairwise(given)), timedelta())
        # A later round can have been given out before the admission that came to stand.
        lapsed = "." not in marker and matched <= 2 and len(given) >= 12 and age >= MONTH + SLACK
        return first == [None] * 4 or recurrence >= 2 or harm >= 2 or matched >= 12 or lapsed

    def _has_soured(self, marker):
        for kind in ("recurrence", "harm"):
            dates = [match.at for match in self.matches[marker] if match.trouble == kind]
            if any(later - earlier < MONTH - timedelta(hours=1) for earlier, later in pairwise(dates)):
                return True
        return False
