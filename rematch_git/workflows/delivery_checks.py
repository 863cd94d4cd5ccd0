"""Whether entries really reach each host's sessions, going by the hosts' own records.

An adapter can answer perfectly when rematch starts it, and yet never be started by its host.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Literal

from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.base.times import day, from_epoch
from rematch_git.hosts import host_named, transcripts
from rematch_git.hosts.stores import Found
from rematch_git.sessions.delivery import branch_in
from rematch_git.sessions.digest import storable
from rematch_git.sessions.session import Injection, Input, Reply
from rematch_git.store import clock
from rematch_git.store.briefing import mark_told, told
from rematch_git.store.location import locate
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import deliverable

RECENT_SECONDS = 14 * 86_400
SESSIONS_TO_WARN = 3
_MOST_OPENED = 10  # of one host's sessions
_EXPECTED = ("clone", "entries-expected-since")
_RESTING = ("clone", "deliveries-rest-until")
_LONG_SEARCH_SECONDS, _REST_SECONDS = 0.25, 3600
_READ = ("clone", "deliveries")


@dataclass(frozen=True, slots=True)
class Delivery:
    """Whether one session was given its entries, according to its transcript."""

    source: str
    stamp: str | None
    outcome: Literal["given", "missed", "unreadable", "empty"]
    started: float = 0.0
    cwd: str = ""


def expect_entries_from_now(repo: Repository) -> None:
    """Record that sessions should have entries from now on, so that earlier ones without any raise no
    warning.
    """
    repo.journal.put(*_EXPECTED, clock.now().timestamp())


class Deliveries:
    def __init__(self, repo: Repository, also: Iterable[Found] = ()) -> None:
        """Find the recent sessions. `also` adds some that may lie outside the hosts' stores."""
        self._repo = repo
        if repo.journal.get(*_EXPECTED, float) is None:  # an older release set this clone up
            expect_entries_from_now(repo)
        self._since = repo.journal.get(*_EXPECTED, float) or 0.0
        recently = max(min(self._since, time.time()), time.time() - RECENT_SECONDS)
        found = [*also, *transcripts.discover(repo.worktrees(), recently).found]
        self._found = sorted({each.source: each for each in found}.values(), key=lambda each: -each.modified)
        self._stored = repo.journal.get(*_READ, list[Delivery]) or []
        self._read = {delivery.source: delivery for delivery in self._stored}

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(found.host for found in self._found))

    def of(self, host: str) -> Iterator[Delivery]:
        """The host's recent sessions that had entries or should have, the latest first."""
        for found in islice((found for found in self._found if found.host == host), _MOST_OPENED):
            delivery = self._delivery(found.source)
            if delivery.outcome == "unreadable" or self._is_evidence(host, delivery):
                yield delivery

    def keep_missing(self, host: str) -> bool:
        """Whether none of the host's latest sessions had entries.

        It stops reading at the first that had some.
        """
        sources = [found.source for found in self._found if found.host == host][:SESSIONS_TO_WARN]
        return len(sources) == SESSIONS_TO_WARN and all(self._delivery(s).outcome != "given" for s in sources)

    def save(self) -> None:
        """Keep what was read, so that an unchanged transcript is not opened again."""
        kept = [self._read[f.source] for f in self._found if f.source in self._read]
        kept = [delivery for delivery in kept if delivery.source == storable(delivery.source)]
        if kept != self._stored:
            self._repo.journal.put(*_READ, kept)

    def _delivery(self, source: str) -> Delivery:
        known = self._read.get(source)
        if not known or (known.outcome != "given" and known.stamp != transcripts.stamp(source)):
            self._read[source] = _read(source)
        return self._read[source]

    def _is_evidence(self, host: str, delivery: Delivery) -> bool:
        """Whether the session shows if the adapter works.

        It must have started after the adapter last changed.
        """
        from rematch_git.hosts import setups

        if delivery.started < self._since or not _is_older(setups.place_of(host), delivery.started):
            return False
        return delivery.outcome == "given" or (setups.installed(host) and self._had_entries_due(delivery))

    def _had_entries_due(self, delivery: Delivery) -> bool:
        """Whether an entry for all branches and models was surely in its worktree when the session began."""
        location = locate(delivery.cwd) if os.path.isdir(delivery.cwd) else None
        if not location or location.common != self._repo.location.common:
            return False
        worktree = Repository(location)
        view = worktree.view()
        return any(
            not (trial.entry.branch or trial.entry.families)
            and trial.decisions[0].at.timestamp() <= delivery.started
            and _is_older(worktree.top / view.entry_paths[trial.entry.id], delivery.started)
            for trial in deliverable(view, worktree.settings.muted)
        )


def missed_in_a_row(deliveries: Iterable[Delivery]) -> list[Delivery]:
    readable = (delivery for delivery in deliveries if delivery.outcome != "unreadable")
    return list(islice(takewhile(lambda delivery: delivery.outcome == "missed", readable), SESSIONS_TO_WARN))


def warnings(repo: Repository) -> list[str]:
    """A line for each host whose sessions keep passing without entries. It changes at most once a day."""
    if not repo.settings.enabled:
        return []
    deliveries = Deliveries(repo)
    lines = [
        f"the last {len(missed)} sessions of {host_named(host).title} got no entries, the latest on "
        f"{day(from_epoch(missed[0].started))}; run `rematch doctor`"
        for host in deliveries.hosts
        if deliveries.keep_missing(host)
        and len(missed := missed_in_a_row(deliveries.of(host))) == SESSIONS_TO_WARN
    ]
    deliveries.save()
    return lines


def untold_warnings(repo: Repository) -> list[str]:
    """Return the warnings that the user has not seen.

    A Git hook waits for this, so a slow search pauses it for an hour.
    """
    if time.time() < (repo.journal.get(*_RESTING, float) or 0):
        return []
    started = time.process_time()
    lines = {
        short_hash(line, 12): line for line in warnings(repo)
    }  # the names under which `notify` tells them
    if time.process_time() - started > _LONG_SEARCH_SECONDS:
        repo.journal.put(*_RESTING, time.time() + _REST_SECONDS)
    if names := lines.keys() - told(repo.location):
        mark_told(repo.location, names)
    return [line for name, line in lines.items() if name in names]


def _read(source: str) -> Delivery:
    stamp = transcripts.stamp(source)
    try:
        session = transcripts.read(source)
    except RematchError:
        return Delivery(source, stamp, "unreadable" if stamp else "empty")
    events = [event for event in session.events if not event.subagent]
    if not {Input, Reply} <= set(map(type, events)):
        return Delivery(source, stamp, "unreadable" if len(session.skipped) > len(events) + 1 else "empty")
    given = any(isinstance(event, Injection) and branch_in(event.text) for event in events)
    started = min((event.at for event in events if event.at), default=0.0)
    return Delivery(source, stamp, "given" if given else "missed", started, session.cwd)


def _is_older(path: os.PathLike[str], moment: float) -> bool:
    """Whether the file was last changed before `moment`.

    A modification time in the future counts as older.
    """
    with suppress(OSError):
        return not moment < os.path.getmtime(path) <= clock.now().timestamp() + 1
    return False
