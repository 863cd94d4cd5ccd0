"""rematch's own commits of what is waiting."""

from collections.abc import Container
from dataclasses import dataclass, field

from rematch_git.store.committing import custody, lfs, waiting
from rematch_git.store.committing.branch_names import without_private_names
from rematch_git.store.formats.sidecars import is_named_by, parse_sidecar
from rematch_git.store.journal import FileKind, OwnFile, own_file
from rematch_git.store.location import COUNTERS, POLICY
from rematch_git.store.repository import Repository
from rematch_git.workflows.cargo import Cargo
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


def commit_decisions(repo: Repository, *, typed: bool, only: str | None = None) -> Committed:
    """A commit for each waiting decision, with its entry and the rows under it. `only` is an entry's id."""
    done = Committed()
    with repo.lock():
        _note_obstructions(_commit_decisions(repo, typed, only, done), done)
    return done


def _commit_decisions(repo: Repository, typed: bool, only: str | None, done: Committed) -> Cargo:
    """Returns what is left."""
    honour_reverts(repo)
    cargo = Cargo(repo)
    for file in cargo.decisions:
        decision = cargo.decision_in(file)
        if done.obstacle or not decision or only not in (None, decision.entry):
            continue
        files = cargo.with_grounds(file)
        if any(other.path == file.path for other in files) and (typed or cargo.is_welcome):
            _commit(repo, files, file.message, typed, done)
            cargo = Cargo(repo)
    return cargo


def _note_obstructions(cargo: Cargo, done: Committed) -> None:
    """Last, since they hold back only the files whose place they take."""
    for problem in cargo.obstructions(cargo.waiting)[:1]:
        done.obstacle = done.obstacle or f"{problem.path} {problem.message}"


def commit_changes(repo: Repository, paths: list[str]) -> Committed:
    """Commit what a typed command wrote through `waiting.write_file` as FileKind.CHANGE, in one commit."""
    done = Committed()
    with repo.lock():
        cargo = Cargo(repo)
        others = [file for file in cargo.waiting if file.kind is not FileKind.CHANGE]
        if files := [file for file in (*cargo.changes, *others) if file.path in paths]:
            changes = [file for file in files if file.kind is FileKind.CHANGE] or files[:1]
            _commit(repo, files, _one_message([file.message for file in changes]), True, done)
    return done


def _one_message(messages: list[str]) -> str:
    """For a commit that holds what several commands, or several rounds of one, have written."""
    if len(set(messages)) == 1:
        return messages[0]
    subjects = dict.fromkeys(message.partition("\n")[0].removeprefix("rematch: ") for message in messages)
    first, *others = subjects
    return f"rematch: {first}" + f", and {len(others)} more" * bool(others) + "\n\n" + "\n".join(subjects)


def commit_entries(repo: Repository, entry_ids: Container[str], message: str) -> Committed:
    """What was just done to several entries, in one commit."""
    done = Committed()
    with repo.lock():
        cargo = Cargo(repo)
        paths = [path for name, path in repo.view().entry_paths.items() if name in entry_ids]
        files = {file.path: file for file in cargo.changes if file.path in paths}
        for file in cargo.decisions:
            if (decision := cargo.decision_in(file)) and decision.entry in entry_ids:
                files |= {ground.path: ground for ground in cargo.with_grounds(file)}
        if files:
            _commit(repo, list(files.values()), message, True, done)
    return done


def sync(repo: Repository) -> Committed:
    """Commit everything that waits for this branch, and bring back the sidecars that reverts removed."""
    with repo.lock():
        done = Committed()
        cargo = Cargo(repo)
        changes = cargo.changes
        message = next((file.message for file in changes if file.path == POLICY), None)
        if message and cargo.decisions:  # a decision is checked against the policy of its commit
            _commit(repo, [file for file in changes if file.message == message], message, True, done)
        if repo.view().has_policy and (mended := lfs.mend(repo, fetch=True)):
            _commit(repo, mended, lfs.MESSAGE, True, done)
        cargo = _commit_decisions(repo, True, None, done)
        messages = [file.message for file in cargo.changes]
        sidecars = {file.path: file for file in cargo.sidecars if cargo.belongs(file)}
        done.other_branches = sorted({file.branch for file in cargo.sidecars if file.path not in sidecars})
        reverted = _reverted_sidecars(repo)
        if sidecars := reverted | sidecars:
            if not repo.view().has_policy:
                done.obstacle = done.obstacle or f"this branch has no {POLICY}"
            messages.append("rematch: record counters")
        if messages:
            _commit(repo, [*cargo.changes, *sidecars.values()], _one_message(messages), True, done, reverted)
        _note_obstructions(cargo, done)
    return done


def _reverted_sidecars(repo: Repository) -> dict[str, OwnFile]:
    """From history, so that anyone can restore a teammate's. One that was tampered with stays removed."""
    removed = custody.removed_by_reverts(repo.git, COUNTERS)
    files = {}
    for path, body in zip(removed, repo.git.blobs(removed.values()), strict=True):
        rows, problems = parse_sidecar(body, path)
        if rows and not problems and is_named_by(body, path):
            files[path] = own_file(path, FileKind.SIDECAR, body, rows[0].branch)
    return files


def _commit(
    repo: Repository,
    files: list[OwnFile],
    message: str,
    typed: bool,
    done: Committed,
    restored: Container[str] = (),
) -> None:
    """`restored` are the paths that this branch has held before."""
    from rematch_git.store.committing.commits import CannotCommit, commit, obstacle

    done.obstacle = done.obstacle or obstacle(repo.git, typed=typed)
    if done.obstacle:
        return
    new = without_private_names(repo, [file for file in files if file.path not in restored])
    files = [*new, *(file for file in files if file.path in restored)]
    files = waiting.lay_out(repo, [*files, *lfs.mend_for(repo, files)])
    try:
        made = commit(repo.git, {file.path: file.body for file in files}, message, typed=typed)
    except CannotCommit as error:
        done.obstacle = str(error)
    else:
        done.commits.append(Commit(made, message.partition("\n")[0]))
        waiting.seal(repo, files)
