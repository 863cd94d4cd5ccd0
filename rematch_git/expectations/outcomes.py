"""What sessions showed about one rule, without their steps. A team can share this, and add it up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from rematch_git.expectations.judge import Judgement
from rematch_git.expectations.measurement import Breaks

Verdict = Literal["no-occasion", "followed", "broken"]
# A session is `outside` a rule that is for other files or another host, and `untold` if it never got it.
Absence = Literal["outside", "untold"]


class Outcome(NamedTuple):
    whole: Verdict  # of the whole session
    told: Verdict | Absence  # of the part of it that had the rule

    @property
    def had_rule(self) -> bool:
        return self.told not in ("outside", "untold")


class Seen(NamedTuple):
    """A session, as far as one clone saw it. Times are in seconds since 1970."""

    session: str  # the hash of its id
    host: str
    model: str
    start: float
    end: float
    events: int

    @property
    def extent(self) -> tuple[float, int]:
        """It rises when the session is resumed."""
        return self.end, self.events


class Group(NamedTuple):
    host: str
    model: str
    outcome: Outcome


def verdict_of(judgement: Judgement) -> Verdict:
    return "broken" if judgement.broken else "followed" if judgement.occasions else "no-occasion"


@dataclass(frozen=True, slots=True)
class Outcomes:
    """The starting times of sessions, in order, by group. It is quick to narrow, however many they are."""

    starts: Mapping[Group, list[float]]

    @classmethod
    def of(cls, sessions: Iterable[tuple[Seen, Outcome]]) -> "Outcomes":
        starts = defaultdict(list)
        for seen, outcome in sessions:
            starts[seen.host, seen.model, outcome].append(seen.start)
        return cls({Group(*group): sorted(times) for group, times in starts.items()})

    def __len__(self) -> int:
        return sum(map(len, self.starts.values()))

    def between(self, start: datetime | None, end: datetime | None = None) -> "Outcomes":
        """The sessions that began from `start` on, and before `end`. Hosts read rules at the beginning."""
        narrowed = {}
        for group, times in self.starts.items():
            first, last = (bisect_left(times, each.timestamp()) if each else None for each in (start, end))
            if kept := times[first:last]:
                narrowed[group] = kept
        return Outcomes(narrowed)

    def concerned(self) -> "Outcomes":
        return self._only(group for group in self.starts if group.outcome.told != "outside")

    def untold(self) -> "Outcomes":
        return self._only(group for group in self.starts if group.outcome.told == "untold")

    def told(self) -> "Outcomes":
        return self._only(group for group in self.starts if group.outcome.had_rule)

    def with_occasion(self) -> "Outcomes":
        return self._only(group for group in self.starts if group.outcome.whole != "no-occasion")

    def on(self, hosts: Collection[str]) -> "Outcomes":
        """Without any hosts, all sessions stay."""
        return self._only(group for group in self.starts if not hosts or group.host in hosts)

    def outside_for(self, hosts: Collection[str]) -> "Outcomes":
        """The same sessions, with those of these hosts outside the rule."""
        starts: dict[Group, list[float]] = defaultdict(list)
        for (host, model, outcome), times in self.starts.items():
            told = "outside" if host in hosts else outcome.told
            starts[Group(host, model, Outcome(outcome.whole, told))] += times
        return Outcomes({group: sorted(times) for group, times in starts.items()})

    def by(self, model: str) -> "Outcomes":
        return self._only(group for group in self.starts if group.model == model)

    @property
    def hosts(self) -> list[str]:
        """In the order of their first sessions, as `models` are."""
        return list(dict.fromkeys(group.host for group in self._in_order()))

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(group.model for group in self._in_order()))

    @property
    def breaks(self) -> Breaks:
        return _breaks((group.outcome.whole, len(times)) for group, times in self.starts.items())

    @property
    def breaks_once_told(self) -> Breaks:
        return _breaks((group.outcome.told, len(times)) for group, times in self.starts.items())

    def _in_order(self) -> list[Group]:
        return sorted(self.starts, key=lambda group: (self.starts[group][0], group))

    def _only(self, groups: Iterable[Group]) -> "Outcomes":
        return Outcomes({group: self.starts[group] for group in groups})


def _breaks(counts: Iterable[tuple[str, int]]) -> Breaks:
    applied = [(verdict, sessions) for verdict, sessions in counts if verdict in ("followed", "broken")]
    return Breaks(sum(n for _, n in applied), sum(n for verdict, n in applied if verdict == "broken"))
