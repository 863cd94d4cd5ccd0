"""Runs reflection on the waiting sessions: it sets their order, takes the lock, and handles failures."""

import os
import shutil
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from rematch_git.base.errors import RematchError
from rematch_git.learning.motives import Motive
from rematch_git.learning.past import Past
from rematch_git.learning.reflection_progress import (
    ATTEMPTS,
    ReflectionProgress,
    all_progress,
    note_progress,
    progress_of,
)
from rematch_git.learning.suggesting import propose_failures, propose_repeats, propose_siblings
from rematch_git.models.call_log import CapReached
from rematch_git.models.choice import Choice
from rematch_git.models.model_settings import call_log, chosen
from rematch_git.sessions.digest import Digest
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.proposals.enforcing import propose_enforcement
from rematch_git.workflows.proposals.proposal import Proposal

if TYPE_CHECKING:
    from rematch_git.learning.session_reflection import Reflection

RECENT = timedelta(days=7)
_REPEATS_TRIED = 5
_QUEUED_TRIED = 50
_TYPED_WAIT_SECONDS = 300


def suggest(repo: Repository) -> list[Proposal]:
    """Make the proposals that need no model.

    If one is chosen, it gets the repeated corrections, unless it failed on them.
    """
    failed = {session for session, progress in all_progress(repo).items() if progress.given_up}
    past = Past(repo)
    repeats = propose_repeats(past, failed if chosen(repo) else None)
    return [*propose_siblings(repo), *propose_enforcement(repo), *repeats, *propose_failures(past)]


def reflect(repo: Repository, *, typed: bool = False) -> "Iterator[Reflection]":
    """Reflect on each waiting session until a model call fails.

    Without a model this does nothing. It never commits.

    One process reflects at a time, under a lock of its own that holds up neither counting nor commands.
    """
    seen: set[tuple[str, int]] = set()
    # Look again after releasing the lock, in case another worker added sessions and found the lock taken.
    while (choice := chosen(repo)) and _due(repo, seen, typed):
        turn = FileLock(repo.data / "reflection.lock")
        try:
            turn.acquire(timeout=_TYPED_WAIT_SECONDS if typed else 0)
        except Timeout:
            if typed:
                raise RematchError("the background worker is reflecting in this clone; try again") from None
            return
        try:
            for digest in _due(repo, seen, typed):
                if chosen(repo) != choice:
                    break
                seen.add((digest.session, digest.events))
                result = _attempt(repo, choice, digest, typed)
                yield result
                if result.outcome == "failed":
                    return
        finally:
            turn.release()


def waiting_sessions(past: Past) -> list[Digest]:
    """Return the sessions to reflect on: those with repeated corrections first, then troubled ones, then the
    latest.
    """
    progress = all_progress(past.repo)
    repeated = []
    for repeat in past.repeats:
        latest = repeat.motives[-1]
        if latest.input not in progress.get(
            latest.digest.session, ReflectionProgress()
        ).edited and past.is_open(latest):
            repeated.append(latest.digest)
    recent = [
        digest
        for digest in reversed(past.digests)
        if digest.at >= clock.now() - RECENT
        and digest.events > progress.get(digest.session, ReflectionProgress()).events
        and not past.repo.journal.is_history(digest.session)
    ]
    recent.sort(key=lambda digest: not (digest.clusters or any(said.kind for said in digest.inputs)))
    due = {digest.session: digest for digest in [*repeated[:_REPEATS_TRIED], *recent]}
    return [
        digest for digest in due.values() if not progress.get(digest.session, ReflectionProgress()).given_up
    ]


def _due(repo: Repository, seen: set[tuple[str, int]], typed: bool) -> list[Digest]:
    # A model that has just failed would fail for the next session too, and use up its attempts.
    if not typed and any(progress.is_pausing(clock.now()) for progress in all_progress(repo).values()):
        return []
    past = Past(repo)
    fresh = [digest for digest in waiting_sessions(past) if (digest.session, digest.events) not in seen]
    return fresh or list(islice(_queued(past, seen), 1))


def _queued(past: Past, seen: set[tuple[str, int]]) -> Iterator[Digest]:
    """Yield the sessions that have a lasting lesson which is not drafted yet, and for which there is now
    room.
    """
    progress = {session: p for session, p in all_progress(past.repo).items() if p.queued and not p.given_up}
    if not progress:
        return
    from rematch_git.learning.session_reflection import has_room

    waiting = [
        d for d in reversed(past.digests) if d.session in progress and (d.session, d.events) not in seen
    ]
    for digest in waiting[:_QUEUED_TRIED]:
        noted = progress[digest.session]
        queued = [at for at in noted.queued if at < len(digest.inputs) and at not in noted.edited]
        if any(has_room(past, Motive.at(digest, at)) for at in queued):
            yield digest


def _attempt(repo: Repository, choice: Choice, digest: Digest, typed: bool) -> "Reflection":
    from rematch_git.learning.session_reflection import Reflection, reflect_on
    from rematch_git.models.model import Model

    session = digest.session
    before = progress_of(repo, session)
    # Written first, so that a crash is an attempt too.
    note_progress(repo, session, attempts=before.attempts + 1, attempted=clock.now())
    stored = repo.journal.digest(session) or digest
    try:
        result = reflect_on(
            _worktree_of(repo, digest), Model(choice, call_log(repo), clock.now), stored, typed=typed
        )
    except CapReached as error:
        note_progress(repo, session, attempts=before.attempts, attempted=before.attempted)
        return Reflection(session, "failed", str(error))
    except RematchError as error:
        note_progress(repo, session, failure=str(error))
        return Reflection(session, "failed", str(error))
    note_progress(repo, session, events=stored.events, attempts=0, failure="")
    return result


def _worktree_of(repo: Repository, digest: Digest) -> Repository:
    """Return the worktree that has the session's branch checked out, or else this one.

    The entry is written there.
    """
    if repo.branch() == digest.branch:
        return repo
    return next((other for other in worktrees_set_up(repo) if other.branch() == digest.branch), repo)


def worktrees_set_up(repo: Repository) -> Iterator[Repository]:
    for top in repo.worktrees():
        if (top / ".git").exists() and (other := Repository.open(top)).view().has_policy:
            yield other


def diagnose(repo: Repository) -> list[str]:
    """Why the chosen model does not work: a line for each problem, with its remedy. No call is made."""
    try:
        choice = chosen(repo)
    except RematchError as error:
        return [str(error)]
    if not choice:
        return []
    problems = []
    program = choice.backend.removesuffix("-code")
    if not choice.url and not shutil.which(program):
        problems.append(
            f"the model needs `{program}`, which is not on PATH; install it, or see `rematch model`"
        )
    if choice.key_variable and not os.environ.get(choice.key_variable):
        problems.append(f"{choice.key_variable} holds no key; export it where you start your agent")
    calls = [call for call in call_log(repo).latest(2) if call.model == str(choice)]
    if calls and calls[-1].outcome not in ("ok", "unfinished"):
        problems.append(f"the last model call failed: {calls[-1].outcome}; `rematch model --check` tries one")
    stuck = [
        p
        for p in all_progress(repo).values()
        if p.given_up and p.attempted and p.attempted >= clock.now() - RECENT
    ]
    if stuck:
        problems.append(
            f"reflection failed {ATTEMPTS} times on {len(stuck)} session(s); run `rematch reflect --retry`"
        )
    return problems
