"""Finding the session that a user means."""

import os
from dataclasses import dataclass

from rematch_git.base.errors import RematchError
from rematch_git.hosts import transcripts
from rematch_git.sessions.digest import Digest
from rematch_git.store import pending
from rematch_git.store.repository import Repository
from rematch_git.workflows.catch_up import modified, source_of
from rematch_git.workflows.count import read_source, record

SHORTEST_NAME = 4


class NoSuchSession(RematchError):
    pass


@dataclass(frozen=True, slots=True)
class FoundSession:
    digest: Digest
    skipped: tuple[str, ...] = ()  # lines that could not be read, if the transcript was read just now


def find_session(repo: Repository, name: str | None = None) -> Digest:
    """Find a session as `look_up` does, and count it up to its latest event."""
    digest = look_up(repo, name).digest
    if not repo.journal.is_history(digest.session):
        record(repo, [digest])
    return digest


def look_up(repo: Repository, name: str | None = None) -> FoundSession:
    """Find a session by its transcript's path or the start of its id or hash.

    None finds the latest. Nothing is written.
    """
    if name and transcripts.stamp(os.path.abspath(name)):
        return _read(repo, os.path.abspath(name))
    if name and len(name) < SHORTEST_NAME:
        raise NoSuchSession(f"{name} names no session; give at least {SHORTEST_NAME} characters of its id")
    known = repo.journal.digests_named(name) if name else _latest_counted(repo)
    found = {digest.session: FoundSession(digest) for digest in known}
    for source in _open_sources(repo, name):
        try:
            running = _read(repo, source)
        except RematchError:
            continue  # it has only just started
        found[running.digest.session] = running
        break
    if not found:
        what = f"there is no session {name} in this clone" if name else "this clone has seen no session yet"
        raise NoSuchSession(f"{what}; give the path of a transcript")
    if name and len(found) > 1:
        if not (exact := [each for each in found.values() if each.digest.id == name]):
            raise RematchError(f"{len(found)} sessions start with {name}; give more of the id")
        return exact[0]
    return max(found.values(), key=lambda each: each.digest.at)


def _latest_counted(repo: Repository) -> list[Digest]:
    return repo.journal.digests(history=False, latest=1) or repo.journal.digests(latest=1)


def _open_sources(repo: Repository, name: str | None) -> list[str]:
    """The transcripts of sessions that may still be running, the last written first."""
    sessions = [session for session, _ in pending.sessions(repo.location)]
    wanted = [s for s in sessions if (s["session"].startswith(name) if name else s["top"] == str(repo.top))]
    return sorted(filter(None, map(source_of, wanted)), key=modified, reverse=True)


def _read(repo: Repository, source: str) -> FoundSession:
    result, digest, _ = read_source(repo, source, [str(top) for top in repo.worktrees()], repo.branch())
    if not digest:
        cause = result.notes[0]
        raise RematchError(cause if result.outcome == "refused" else f"{source} does not count: {cause}")
    return FoundSession(digest.or_better(repo.journal.digest(digest.session)), result.notes)
