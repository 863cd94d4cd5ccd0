"""Finds out which commit a worktree had at a past time, and what that commit holds."""

import time
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from rematch_git.base.hashes import session_hash
from rematch_git.store.git import Git, GitError
from rematch_git.store.repository import Repository

_START = "session-start"


@dataclass(frozen=True, slots=True)
class Head:
    commit: str
    since: float
    clean: bool = True  # no tracked file was changed, as far as is known
    lacked: tuple[str, ...] = ()  # the ids of the tracked rules that the working tree did not have


def note_start(repo: Repository, session_id: str, lacked: tuple[str, ...] = ()) -> None:
    """Record the commit at which a session started. Later calls for the same session change nothing."""
    session = session_hash(session_id)
    if start_of(repo, session) or not (commit := repo.git.ask("rev-parse", "--verify", "--quiet", "HEAD")):
        return
    at, changed = time.time(), repo.git.ask("status", "--porcelain", "--untracked-files=no")
    repo.journal.put(_START, session, Head(commit, at, clean=not changed, lacked=lacked))


def start_of(repo: Repository, session: str) -> Head | None:
    return repo.journal.get(_START, session, Head)


def moves_of_head(git: Git) -> list[Head]:
    """Return the commits that HEAD has pointed to, from the worktree's reflog, oldest first."""
    log = git.ask("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd", "HEAD")
    moves = (line.split() for line in reversed((log or "").splitlines()))
    firsts = (next(same) for _, same in groupby(moves, key=itemgetter(0)))  # a new branch is no move
    return [Head(commit, float(name.partition("{")[2].rstrip("}"))) for commit, name in firsts]


def last_commit(git: Git, branch: str, at: float) -> Head | None:
    """Guess a past HEAD: the branch's last commit before a time.

    If the branch is gone, the current one is used.
    """
    for name in (f"refs/heads/{branch}", f"refs/remotes/origin/{branch}", "HEAD"):
        if found := git.ask("rev-list", "-1", "--first-parent", "--timestamp", f"--min-age={at:.0f}", name):
            return Head(found.split()[1], float(found.split()[0]))
    return None


def last_work(git: Git) -> str | None:
    """Return the latest commit that changed anything outside `.rematch`, or else HEAD."""
    work = git.using(GIT_LITERAL_PATHSPECS="0").walk("rev-list", "-1", "HEAD", "--", ".", ":!.rematch")
    return work or git.ask("rev-parse", "--verify", "--quiet", "HEAD")


def text_at(git: Git, commit: str, path: str) -> str | None:
    try:
        (data,) = git.blobs([git.text("rev-parse", "--verify", "--quiet", f"{commit}:{path}")])
    except GitError:
        return None
    return data.decode(errors="surrogateescape")
