"""The one way from a transcript into the journal's record of a session, and the one way out."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial

from rematch_git.base.errors import RematchError
from rematch_git.entries.rows import standing_marks
from rematch_git.entries.signals import with_marks
from rematch_git.hosts import transcripts
from rematch_git.hosts.stores import tops_for
from rematch_git.rules.script_bodies import all_with_script_bodies
from rematch_git.sessions.digest import FORMAT, Digest, storable
from rematch_git.sessions.hook_runs import GitHook
from rematch_git.sessions.masked_digests import masked_digest
from rematch_git.sessions.recording import digest_of
from rematch_git.sessions.skill_work import before_the_skill
from rematch_git.store import clock
from rematch_git.store.hooks.hook_checks import git_hooks
from rematch_git.store.repository import Repository
from rematch_git.store.view import View

PAST_SESSIONS = 1_000
_FEW = 16  # transcripts, which are read sooner than another process is started and warmed up
_READ_AS = ("clone", "digest-format")  # the format to which every digest was brought that could be


@dataclass(frozen=True, slots=True)
class Read:
    """What came of reading one transcript."""

    source: str
    stamp: str  # taken before reading, so that a later write shows
    digest: Digest | None = None  # its branch is empty unless the injected text records one
    problem: str = ""  # why it could not be read
    ignored: str = ""  # why it does not count
    skipped: tuple[str, ...] = ()
    host_branch: str | None = None  # where the host records one

    def on(self, branch: str) -> Digest | None:
        """The digest, with a branch to stand in for one that it lacks."""
        return self.digest and replace(self.digest, branch=self.digest.branch or storable(branch))


def read_digest(
    source: str, tops: Sequence[str], now: datetime, hooks: Sequence[GitHook] | None = None
) -> Read:
    """`hooks` are the clone's Git hooks. Without them, they are read if the session commits or pushes."""
    find_hooks = cache(lambda: git_hooks(tops[0]) if hooks is None and tops else hooks or ())
    stamp = transcripts.stamp(source) or ""
    try:
        whole = transcripts.read(source)
        session = before_the_skill(whole)
        with transcripts.no_garbage_collection():
            digest = digest_of(session, source, tops_for(session.cwd, tops), "", now, find_hooks)
            digest = digest and masked_digest(digest)
            digest = digest and replace(digest, calls=all_with_script_bodies(digest.calls))
    except RematchError as error:
        return Read(source, stamp, problem=str(error))
    except Exception as error:  # else it would wait for ever, and every later session behind it
        fault = f"{source} met a fault in rematch's reader: {type(error).__name__}: {error}"
        return Read(source, stamp, problem=fault)
    why = "it is a subagent's; count its parent" if session.parent else "it lacks a human input or a reply"
    if session is not whole:
        why = "it was spent on the /rematch skill"
    return Read(source, stamp, digest, "", "" if digest else why, session.skipped, session.branch)


def read_digests(repo: Repository, sources: Sequence[str]) -> Iterator[Read]:
    """In the given order, on all cores."""
    tops = list(map(str, repo.worktrees()))
    hooks = git_hooks(tops[0]) if tops and len(sources) > 1 else None
    read: Callable[[str], Read] = partial(read_digest, tops=tops, now=clock.now(), hooks=hooks)
    # Forked processes inherit the patterns that these first ones compile, which take as long as the reading.
    yield from map(read, sources[:_FEW])
    rest = sources[_FEW:]
    cores = min(os.cpu_count() or 1, len(rest) // _FEW, 60)  # Windows allows no more
    if cores <= 1:
        yield from map(read, rest)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    with _safe_module_path():
        pool = ProcessPoolExecutor(cores)
    try:
        with _safe_module_path():
            results = pool.map(read, rest)  # this starts the processes
        yield from results
    except BrokenExecutor as error:
        raise RematchError("a process that read transcripts was killed; run it again to go on") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _safe_module_path() -> Iterator[None]:
    """Keep the current folder off the module path of the Pythons that are started meanwhile.

    Where workers are not forked, as on macOS, they would import a project's own `signal.py` or `random.py`.
    """
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not before:
            del os.environ["PYTHONSAFEPATH"]


def past_sessions(
    repo: Repository, latest: int | None = PAST_SESSIONS, *, as_stored: bool = False
) -> list[Digest]:
    """The `latest` sessions, or with None all of them. Oldest first, with the user's marks applied.

    `as_stored` reads no old transcript again.
    """
    if not as_stored:
        read_again(repo)
    view = repo.view()
    with transcripts.no_garbage_collection():
        return [
            marked(view, digest) for digest in repo.journal.digests(latest=-1 if latest is None else latest)
        ]


def marked(view: View, digest: Digest) -> Digest:
    return with_marks(digest, standing_marks(view.ledger.rows_of(digest.session)))


def read_again(repo: Repository) -> None:
    """Bring old digests to today's format, where their transcripts still exist. No row changes."""
    journal = repo.journal
    if journal.get(*_READ_AS, int) == FORMAT or not os.access(journal.path, os.W_OK):
        return
    outdated = {source: session for session, source in journal.digests_before(FORMAT)}
    for read in read_digests(repo, [source for source in outdated if transcripts.stamp(source)]):
        with journal.transaction():
            known = journal.digest(outdated[read.source])
            if known and (fresh := _renewed(repo, known, read.on(known.branch))):
                journal.add_digest(fresh, history=journal.is_history(known.session))
    journal.put(*_READ_AS, FORMAT)


def _renewed(repo: Repository, known: Digest, fresh: Digest | None) -> Digest | None:
    if not fresh or fresh.session != known.session:
        return None
    if not fresh.has_the_same_inputs(known) and standing_marks(repo.view().ledger.rows_of(known.session)):
        return None  # a mark names an input by its place, and would come to stand on another
    return fresh.with_deliveries_of(known).or_better(known)
