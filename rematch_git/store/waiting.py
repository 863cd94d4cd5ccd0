"""Files that wait for a commit: written to the journal first, then to the working tree, and hidden there."""

from collections.abc import Iterable
from dataclasses import replace

from rematch_git.core.decision import Decision
from rematch_git.core.rows import Row
from rematch_git.store.atomic import write_whole
from rematch_git.store.journal import FileKind, OwnFile, own_file
from rematch_git.store.repository import Repository
from rematch_git.store.sidecars import sidecar_of
from rematch_git.store.trees import inside

_START, _END = b"# rematch: files that wait for a commit\n", b"# rematch: end\n"


def write_rows(repo: Repository, rows: Iterable[Row]) -> None:
    """Add rows to their branch's open sidecar. Rows that a crash left without one go along."""
    with repo.lock():
        repo.journal.add_rows(rows)
        for (branch,) in repo.journal.query("SELECT DISTINCT branch FROM rows WHERE sidecar IS NULL"):
            _extend_sidecar(repo, branch)


def _extend_sidecar(repo: Repository, branch: str) -> None:
    journal = repo.journal
    unsealed = journal.files("kind = 'sidecar' AND NOT sealed AND branch = ?", branch)
    lines = [
        line
        for (line,) in journal.query("SELECT line FROM rows WHERE sidecar IS NULL AND branch = ?", branch)
    ]
    path, body = sidecar_of(branch, [*lines, *(line for old in unsealed for line in old.body.splitlines())])
    file = own_file(path, FileKind.SIDECAR, body, branch)
    with journal.transaction() as db:
        for old in unsealed:
            journal.forget_file(old.path)
            db.execute("UPDATE rows SET sidecar = ? WHERE sidecar = ?", (path, old.path))
        db.execute("UPDATE rows SET sidecar = ? WHERE sidecar IS NULL AND branch = ?", (path, branch))
        journal.add_file(replace(file, written=min(other.written for other in [file, *unsealed])))
    for old in unsealed:
        inside(repo.top, old.path).unlink(missing_ok=True)
    hide(repo)
    repo.write(path, body)


def write_decision(repo: Repository, decision: Decision, entries_dir: str, message: str) -> None:
    from rematch_git.store.decision_files import decision_bytes, decision_name

    path = f"{entries_dir}/{decision.entry}/{decision_name(decision)}"
    write_file(repo, path, FileKind.DECISION, decision_bytes(decision), message)


def write_file(repo: Repository, path: str, kind: FileKind, body: bytes, message: str) -> None:
    with repo.lock():
        inside(repo.top, path)
        repo.journal.add_file(own_file(path, kind, body, repo.branch(), message))
        hide(repo)
        repo.write(path, body)
        repo.changed()


def waiting_files(repo: Repository) -> list[OwnFile]:
    return repo.journal.files("NOT sealed")


def seal(repo: Repository, files: Iterable[OwnFile]) -> None:
    for file in files:
        if file.kind is FileKind.CHANGE:
            repo.journal.forget_file(file.path)
        else:
            repo.journal.add_file(replace(file, sealed=True))
    hide(repo)


def hide(repo: Repository) -> None:
    """Plain untracked files would block `git worktree remove` and some merges."""
    exclude = repo.data.parent / "info" / "exclude"
    old = exclude.read_bytes() if exclude.exists() else b""
    before, _, rest = old.partition(_START)
    hidden = [f"/{file.path}\n".encode() for file in waiting_files(repo) if file.kind is not FileKind.CHANGE]
    block = [b"\n" * (before[-1:] not in b"\n"), _START, *hidden, _END] if hidden else []
    new = b"".join([before, *block, rest.partition(_END)[2]])
    if new != old:
        write_whole(exclude, new)
