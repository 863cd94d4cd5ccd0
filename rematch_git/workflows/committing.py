"""Which waiting files go into which commit."""

from dataclasses import dataclass, field

from rematch_git.core.decision import Status
from rematch_git.store import waiting
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.repository import Repository
from rematch_git.store.view import View


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    subject: str


@dataclass(slots=True)
class Committed:
    commits: list[Commit] = field(default_factory=list)
    obstacle: str | None = None  # why the rest still waits


def commit_decisions(repo: Repository, *, typed: bool, only: str | None = None) -> Committed:
    """One commit for each waiting decision, with its entry and the rows it rests on. `only` is an entry's id."""
    done = Committed()
    with repo.lock():
        view = repo.view()
        for file in waiting.waiting_files(repo):
            decision = view.decisions_by_path.get(file.path)
            if decision and only in (None, decision.entry) and (group := _group(repo, view, file)):
                _commit(repo, group, file.message, typed, done)
    return done


def commit_changes(repo: Repository, paths: list[str]) -> Committed:
    """Commit what a typed command wrote through `waiting.write_file` as FileKind.CHANGE, in one commit."""
    done = Committed()
    with repo.lock():
        if files := [file for file in waiting.waiting_files(repo) if file.path in paths]:
            _commit(repo, files, files[0].message, True, done)
    return done


def sync(repo: Repository) -> Committed:
    """Commit everything that waits."""
    with repo.lock():
        done = commit_decisions(repo, typed=True)
        for file in waiting.waiting_files(repo):
            if file.kind is FileKind.CHANGE:
                _commit(repo, [file], file.message, True, done)
        if sidecars := [file for file in waiting.waiting_files(repo) if file.kind is FileKind.SIDECAR]:
            _commit(repo, sidecars, "rematch: record counters", True, done)
    return done


def _group(repo: Repository, view: View, file: OwnFile) -> list[OwnFile]:
    decision = view.decisions_by_path[file.path]
    entry_path = view.entry_paths.get(decision.entry)
    files = {other.path: other for other in waiting.waiting_files(repo)}
    if not entry_path or file.path not in files:
        return []
    if decision.status is Status.PROVISIONAL and entry_path not in files:
        committed = repo.at("HEAD").library.get(decision.entry) if repo.git.ask("rev-parse", "HEAD") else None
        if not committed or committed.entry.version != decision.version:
            return []  # it goes with the user's own commit of the entry
    admission = view.library.admission_of(decision.trial)
    wanted = {
        file.path,
        entry_path,
        *(path for path, other in view.decisions_by_path.items() if other == admission),
    }
    for ref in decision.rows:
        wanted |= {path for (path,) in repo.journal.query("SELECT sidecar FROM rows WHERE ref = ?", ref)}
    return [files[path] for path in files if path in wanted]


def _commit(repo: Repository, files: list[OwnFile], message: str, typed: bool, done: Committed) -> None:
    from rematch_git.store.commits import CannotCommit, commit, obstacle

    done.obstacle = done.obstacle or obstacle(repo.git, typed=typed)
    if done.obstacle:
        return
    contents = {}
    for file in files:
        present = repo.read(file.path)
        if present is None and file.kind is not FileKind.CHANGE:
            repo.write(file.path, present := file.body)
        if present is not None:
            contents[file.path] = present
    try:
        if contents:
            done.commits.append(
                Commit(commit(repo.git, contents, message, typed=typed), message.partition("\n")[0])
            )
    except CannotCommit as error:
        done.obstacle = str(error)
    else:
        waiting.seal(repo, files)
