"""Makes rematch's own commits of the files that are waiting."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from rematch_git.store import revisions
from rematch_git.store.committing import lfs
from rematch_git.store.committing.next_commit import NextCommit, reverted_sidecars
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.location import POLICY
from rematch_git.store.repository import Repository
from rematch_git.workflows.reverts import honour_reverts


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    subject: str


@dataclass(slots=True)
class Committed:
    commits: list[Commit] = field(default_factory=list)
    obstacle: str | None = None  # why the rest still waits
    other_branches: list[str] = field(default_factory=list)  # whose rows `sync` left for a commit there


def commits_in_background(repo: Repository) -> bool:
    """Whether this clone may commit without being asked.

    `init` chooses `commit: auto` only if there is no remote, but a remote may be added later. So a clone with
    a remote commits in the background only if its own user has asked for that.
    """
    if repo.view().policy.commit != "auto":
        return False
    return not revisions.remotes_of(repo.git) or repo.settings.get("commit") == "auto"


def commit_decisions(repo: Repository, *, typed: bool, only: str | None = None) -> Committed:
    """Make a commit for each waiting decision, with its entry and its rows.

    `only` limits this to one entry's id.
    """
    done = Committed()
    with repo.lock():
        _note_obstructions(_commit_decisions(repo, typed, only, done), done)
    return done


def _commit_decisions(repo: Repository, typed: bool, only: str | None, done: Committed) -> NextCommit:
    """Commit the waiting decisions, and return what still waits."""
    honour_reverts(repo)
    upcoming = NextCommit(repo)
    for file in upcoming.decisions:
        decision = upcoming.decision_in(file)
        if done.obstacle or not decision or only not in (None, decision.entry):
            continue
        files = upcoming.with_grounds(file)
        if any(other.path == file.path for other in files) and (typed or upcoming.is_welcome):
            _commit(repo, files, file.message, typed, done)
            upcoming = NextCommit(repo)
    return upcoming


def _note_obstructions(upcoming: NextCommit, done: Committed) -> None:
    """Report a path that is in the way. Call this last, since it holds back only the files at that path."""
    for problem in upcoming.obstructions(upcoming.waiting)[:1]:
        done.obstacle = done.obstacle or f"{problem.path} {problem.message}"


def commit_changes(repo: Repository, paths: list[str]) -> Committed:
    """Commit the files at these paths, which a user's command wrote with `waiting.write_file`, in
    one commit.
    """
    done = Committed()
    with repo.lock():
        upcoming = NextCommit(repo)
        others = [file for file in upcoming.waiting if file.kind is not FileKind.CHANGE]
        if files := [file for file in (*upcoming.changes, *others) if file.path in paths]:
            changes = [file for file in files if file.kind is FileKind.CHANGE] or files[:1]
            _commit(repo, files, _one_message([file.message for file in changes]), True, done)
    return done


def _one_message(messages: list[str]) -> str:
    """Combine the commit messages of several changes into one."""
    if len(set(messages)) == 1:
        return messages[0]
    subjects = dict.fromkeys(message.partition("\n")[0].removeprefix("rematch: ") for message in messages)
    first, *others = subjects
    more = f", and {len(others)} more" if others else ""
    return f"rematch: {first}{more}\n\n" + "\n".join(subjects)


def commit_entries(
    repo: Repository, entry_ids: Container[str], message: str, others: Sequence[str] = ()
) -> Committed:
    """Commit the waiting changes and decisions of several entries, and the `others` paths, in one commit."""
    done = Committed()
    with repo.lock():
        upcoming = NextCommit(repo)
        paths = [path for name, path in repo.view().entry_paths.items() if name in entry_ids]
        files = {file.path: file for file in upcoming.changes if file.path in (*paths, *others)}
        for file in upcoming.decisions:
            if (decision := upcoming.decision_in(file)) and decision.entry in entry_ids:
                files |= {ground.path: ground for ground in upcoming.with_grounds(file)}
        if files:
            _commit(repo, list(files.values()), message, True, done)
    return done


def sync(repo: Repository) -> Committed:
    """Commit everything that waits for this branch, and bring back the sidecars that reverts removed."""
    with repo.lock():
        done = Committed()
        upcoming = NextCommit(repo)
        changes = upcoming.changes
        message = next((file.message for file in changes if file.path == POLICY), None)
        if message and upcoming.decisions:  # a decision is checked against the policy of its commit
            _commit(repo, [file for file in changes if file.message == message], message, True, done)
        if repo.view().has_policy and (mended := lfs.mend(repo, fetch=True)):
            _commit(repo, mended, lfs.MESSAGE, True, done)
        upcoming = _commit_decisions(repo, True, None, done)
        messages = [file.message for file in upcoming.changes]
        sidecars = {file.path: file for file in upcoming.sidecars if upcoming.belongs(file)}
        done.other_branches = sorted({file.branch for file in upcoming.sidecars if file.path not in sidecars})
        reverted = reverted_sidecars(repo)
        if sidecars := reverted | sidecars:
            if not repo.view().has_policy:
                done.obstacle = done.obstacle or f"this branch has no {POLICY}"
            messages.append("rematch: record counters")
        if messages:
            _commit(
                repo, [*upcoming.changes, *sidecars.values()], _one_message(messages), True, done, reverted
            )
        _note_obstructions(upcoming, done)
    return done


def _commit(
    repo: Repository,
    files: list[OwnFile],
    message: str,
    typed: bool,
    done: Committed,
    restored: Container[str] = (),
) -> None:
    from rematch_git.store.committing.commits import CannotCommit, commit_waiting, obstacle

    done.obstacle = done.obstacle or obstacle(repo.git, typed=typed)
    if done.obstacle:
        return
    try:
        made = commit_waiting(repo, files, message, typed=typed, restored=restored)
    except CannotCommit as error:
        done.obstacle = str(error)
    else:
        done.commits.append(Commit(made, message.partition("\n")[0]))
