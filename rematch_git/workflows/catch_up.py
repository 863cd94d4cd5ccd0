"""Counts every session that has ended or fallen idle.

End hooks are unreliable, so it does not depend on them.
"""

import os
import time
from collections import defaultdict
from typing import TYPE_CHECKING

import psutil

from rematch_git.hosts import transcripts
from rematch_git.sessions.digest import storable
from rematch_git.store import log, pending
from rematch_git.store.location import locate
from rematch_git.store.repository import Repository
from rematch_git.workflows.count import COUNTED, Counted, count

if TYPE_CHECKING:
    from rematch_git.store.pending import Pending

IDLE_SECONDS = 3600
FORGET_SECONDS = 7 * 86_400
EXIT_SECONDS = 3
_SINCE = ("clone", "watching-since")
WITHOUT_TRANSCRIPT = "without-transcript"  # by host, when a session last ended without a transcript


def watch_from_now(repo: Repository) -> None:
    """Count only sessions from now on. Earlier ones are history, and are not counted unless the user asks."""
    repo.journal.put(*_SINCE, time.time())


def wait_for_hosts(repo: Repository) -> None:
    """Wait briefly for ended hosts to exit, since a host may write its last lines after its end hook."""
    deadline = time.monotonic() + EXIT_SECONDS
    ended = [session for session, _ in pending.sessions(repo.location) if session["ended"]]
    while any(map(_is_running, ended)) and time.monotonic() < deadline:
        time.sleep(0.05)


def catch_up(repo: Repository, starting: str | None = None) -> dict[str, list[Counted]]:
    """Count the sessions that ended or fell idle, except `starting`. Returns the results by worktree."""
    due: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    claimed, finished = set(), []
    for session, noted in pending.sessions(repo.location):
        source = source_of(session)
        claimed.add(source and os.path.realpath(source))
        if session["session"] == starting and not session["ended"]:
            continue
        idle = time.time() - max(noted, modified(source))
        running = not session["ended"] and _is_running(session)
        if running and idle < IDLE_SECONDS:
            continue
        if source and _is_due(repo, source):
            due[session["top"], session["branch"]].append(source)
        if session["ended"] and not source:
            repo.journal.put(WITHOUT_TRANSCRIPT, session["host"], time.time())
        if session["ended"] or (session["pid"] and not running) or idle > FORGET_SECONDS:
            finished.append(session)
    started = time.time()
    for source in _unannounced(repo):
        if os.path.realpath(source) not in claimed and _is_due(repo, source):
            due[str(repo.top), None].append(source)
    counted: dict[str, list[Counted]] = defaultdict(list)
    for (top, branch), sources in due.items():
        there = locate(top)
        worktree = Repository(there) if there and there.common == repo.location.common else repo
        counted[str(worktree.top)] += count(worktree, sources, branch)
    with repo.lock():
        for session in finished:
            pending.clear(repo.location, session)
        since = repo.journal.get(*_SINCE, float) or started  # a journal that was deleted has none
        repo.journal.put(*_SINCE, max(since, started - IDLE_SECONDS))
    return counted


def source_of(session: "Pending") -> str | None:
    source = session["transcript"] or transcripts.locate(session["host"], session["session"])
    return None if source and "\0" in source else source  # no file has such a name, and Python raises


def uncounted(repo: Repository, idle: float) -> list[str]:
    """The sessions that have not changed for `idle` seconds, and that no worker has counted or waits for."""
    noted = {source_of(session): session for session, _ in pending.sessions(repo.location)}
    running = {os.path.realpath(s) for s, session in noted.items() if s and _is_running(session)}
    return [
        source
        for source in dict.fromkeys(filter(None, [*noted, *_unannounced(repo)]))
        if os.path.realpath(source) not in running
        and _is_due(repo, source)
        and time.time() - modified(source) >= idle
    ]


def _unannounced(repo: Repository) -> list[str]:
    """Return the sessions in the hosts' stores, to find those that no hook reported."""
    since = repo.journal.get(*_SINCE, float)
    if since is None or not repo.settings.enabled:
        return []
    discovery = transcripts.discover(repo.worktrees(), since)
    for problem in discovery.problems:
        log.write(repo.location, log.NOTE, problem)
    return [found.source for found in discovery.found]


def _is_due(repo: Repository, source: str) -> bool:
    stamp = transcripts.stamp(source)
    return stamp is not None and stamp != repo.journal.get(COUNTED, storable(source), str)


def modified(source: str | None) -> float:
    path = source if source and os.path.exists(source) else (source or "").rpartition("#")[0]
    return os.path.getmtime(path) if os.path.exists(path) else 0


def _is_running(session: "Pending") -> bool:
    try:
        return bool(session["pid"]) and psutil.Process(session["pid"]).status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False
