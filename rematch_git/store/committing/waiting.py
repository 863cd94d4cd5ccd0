"""Files that wait for a commit: written to the journal first, then to the working tree, and hidden there.

A file is *sealed* once Git was seen to hold it. Until then a branch has one sidecar, which grows.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rematch_git.base.hashes import short_hash
from rematch_git.entries.decision import Decision
from rematch_git.entries.personal_rows import set_apart
from rematch_git.entries.rows import Row, decode_row, line_of
from rematch_git.store import filed_rows
from rematch_git.store.atomic import write_whole
from rematch_git.store.committing import held_files, hiding, staging
from rematch_git.store.committing.rename_detection import padded, respaced
from rematch_git.store.committing.strays import adopt_strays
from rematch_git.store.formats.sidecars import sidecar_of
from rematch_git.store.journal import FileKind, OwnFile, own_file
from rematch_git.store.location import HISTORY
from rematch_git.store.personal_files import is_personal_path
from rematch_git.store.repository import Repository
from rematch_git.store.trees import inside, obstruction
from rematch_git.store.working_tree import is_uncommitted

FLAG = "waiting"  # while this file is absent from the clone's folder, the pre-commit hook starts no Python
_OFFERED = "offered-file"  # by path, the process id of the `git commit` in which it is staged
# The journal's list, by path, of files that no longer wait and whose untracked copies must be removed.
_TO_REMOVE = "litter"  # existing journals use this key


def write_rows(repo: Repository, rows: Iterable[Row]) -> None:
    """Add rows to their branch's waiting sidecar, along with any rows that a crash left without a sidecar."""
    with repo.lock():
        if rows := list(rows):
            repo.journal.add_rows(set_apart(rows, repo.view().personal_ids))
        if not (branches := repo.journal.query("SELECT DISTINCT branch FROM rows WHERE sidecar IS NULL")):
            return
        sidecars = [file for file in reconcile(repo) if file.kind is FileKind.SIDECAR]
        for (branch,) in branches:
            file = gather(repo, branch, [file for file in sidecars if file.branch == branch])
            _write_if_clear(repo, file)
        if (repo.data / "git-hook").exists():
            from rematch_git.store.hooks.git_hooks import repair

            repair(repo.git)


def gather(repo: Repository, branch: str, old: Sequence[OwnFile], more: Sequence[OwnFile] = ()) -> OwnFile:
    """Replace the `old` sidecars with one, adding the rows of `more` and the branch's rows that have no
    sidecar.
    """
    journal = repo.journal
    loose = journal.query("SELECT line FROM rows WHERE sidecar IS NULL AND branch = ?", branch)
    lines = [
        *(line for (line,) in loose),
        *(line for file in (*old, *more) for line in file.body.splitlines()),
    ]
    rows = list(map(decode_row, lines))
    path, body = sidecar_of(branch, respaced(map(line_of, rows)))
    file = own_file(path, FileKind.SIDECAR, body, branch)
    file = replace(file, written=min(other.written for other in [file, *old]))
    with journal.transaction():
        for other in old:
            discard(repo, other)
            filed_rows.refile(journal, other.path, path)
        filed_rows.file_under(journal, path, rows)
        journal.add_file(file)
    _announce(repo)
    return file


def write_decision(repo: Repository, decision: Decision, entries_dir: str, message: str) -> None:
    from rematch_git.store.formats.decision_files import decision_bytes, decision_name

    path = f"{entries_dir}/{decision.entry}/{decision_name(decision)}"
    write_file(repo, path, FileKind.DECISION, decision_bytes(decision), message)


def write_file(repo: Repository, path: str, kind: FileKind, body: bytes, message: str) -> OwnFile:
    """A personal entry's file is only written. It waits for no commit."""
    with repo.lock():
        if is_personal_path(path):
            write_whole(path, body)
            repo.changed()
            return own_file(path, kind, body, repo.branch(), message)
        if kind is not FileKind.DECISION:
            inside(repo.top, path)
        repo.journal.add_file(file := own_file(path, kind, body, repo.branch(), message))
        _announce(repo)
        if kind is FileKind.DECISION:
            _write_if_clear(repo, file)
        else:
            repo.write(path, body)
        repo.changed()
    return file


def _write_if_clear(repo: Repository, record: OwnFile) -> None:
    """Write the file unless a link or a file is in the way.

    Counting goes on anyway, as the journal has a copy.
    """
    if not obstruction(repo.top, record.path):
        repo.write(record.path, record.body)


def discard(repo: Repository, file: OwnFile) -> None:
    """Forget a file. Its untracked copies are removed in due course."""
    with repo.journal.transaction():
        repo.journal.forget_file(file.path)
        repo.journal.put(_TO_REMOVE, file.path, file)


def waiting_files(repo: Repository) -> list[OwnFile]:
    """Return the files that the journal lists as waiting. Unlike `reconcile`, this does not ask Git."""
    return repo.journal.files("NOT sealed")


def has_uncommitted_history(repo: Repository) -> bool:
    """Whether a file of `audit --share --no-commit` still waits. Unlike `reconcile`, this changes nothing."""
    paths = (file.path for file in waiting_files(repo) if file.path.startswith(f"{HISTORY}/"))
    return any((repo.top / path).exists() and is_uncommitted(repo.git, path) for path in paths)


def reconcile(repo: Repository) -> list[OwnFile]:
    """Update the journal with what the user has committed or edited.

    Returns what still waits. Hold the lock.
    """
    staging.withdraw_abandoned(repo.git)
    adopt_strays(repo)
    offered = _in_open_commits(repo)
    files = [file for file in waiting_files(repo) if file.path not in offered]
    theirs = _taken_over(repo, files)
    for file in theirs:
        repo.journal.forget_file(file.path)
        repo.changed()
    files = [file for file in files if file not in theirs]
    held = held_files.held(repo.git, [file.path for file in files if file.kind is not FileKind.CHANGE])
    seal(repo, [file for file in files if file.path in held])
    return [file for file in files if file.path not in held]


def _taken_over(repo: Repository, files: Sequence[OwnFile]) -> list[OwnFile]:
    """Return the files that are now the user's: entries that they edited, and changes that they committed or
    undid.
    """
    editable = [file for file in files if file.kind in (FileKind.ENTRY, FileKind.CHANGE)]
    tops = repo.worktrees() if editable else []
    committed = (
        staging.in_commit(repo.git, staging.head_of(repo.git), [f.path for f in editable]) if tops else {}
    )
    contents = dict(zip(committed, repo.git.blobs(e.split()[1] for e in committed.values()), strict=True))
    theirs = []
    for file in editable:
        copies = filter(None, (hiding.copy_of(top, file) for top in tops))
        intact = [hiding.is_intact(copy.read_bytes(), file) for copy in copies]
        if file.kind is FileKind.ENTRY:
            taken = not all(intact)
        else:
            taken = not any(intact) or hiding.is_intact(contents.get(file.path), file)
        if taken:
            theirs.append(file)
    return theirs


def lost(repo: Repository, kind: FileKind) -> list[OwnFile]:
    """Files that were committed once and that a reset, a revert or a deleted branch took away."""
    paths = {path for (path,) in repo.journal.query("SELECT path FROM files WHERE sealed AND kind = ?", kind)}
    gone = paths - held_files.held(repo.git, paths)
    return [file for path in sorted(gone) for file in repo.journal.files_at(path)]


def in_no_commit(repo: Repository, files: Sequence[OwnFile]) -> list[OwnFile]:
    """Return the files that are on no branch and in no open commit, and can therefore be replaced."""
    taken = held_files.held(repo.git, [file.path for file in files]) | _in_open_commits(repo)
    return [file for file in files if file.path not in taken]


def lay_out(repo: Repository, files: Sequence[OwnFile]) -> list[OwnFile]:
    """Put files that are about to be committed into the working tree, where they may have vanished."""
    missing = {file.path for file in files if not hiding.is_intact(repo.read(file.path), file)}
    stashed = held_files.stashed(repo.git, missing)
    with repo.journal.transaction():
        laid = [
            _distinct_from_reverted(repo, _distinct_from_stashed(repo, f) if f.path in stashed else f)
            for f in files
        ]
        laid = [replace(file, sealed=False) for file in laid]
        for file in set(laid) - set(files):
            repo.journal.add_file(file)
    _announce(repo)
    for file in laid:
        if not hiding.is_intact(repo.read(file.path), file):
            repo.write(file.path, file.body)
    return laid


def _distinct_from_stashed(repo: Repository, file: OwnFile) -> OwnFile:
    """Give the file another hash and name, because `git stash pop` fails if one of its files
    already exists.
    """
    if file.kind not in (FileKind.SIDECAR, FileKind.DECISION):
        return file
    body = file.body.replace(b"{", b"{ ", 1) if file.kind is FileKind.SIDECAR else file.body + b"#\n"
    return rewritten(repo, file, body)


def _distinct_from_reverted(repo: Repository, file: OwnFile) -> OwnFile:
    """Pad a decision that resembles a reverted one.

    Git would take it for a rename, and a merge would conflict.
    """
    if file.kind is not FileKind.DECISION or (body := padded(file.body)) == file.body:
        return file
    reverted = held_files.removed_by_reverts(repo.git, file.path.rpartition("/")[0])
    status = file.path.split("-")[-2]
    alike = file.path not in reverted and any(f"-{status}-" in path.rpartition("/")[2] for path in reverted)
    return rewritten(repo, file, body) if alike else file


def rewritten(repo: Repository, file: OwnFile, body: bytes) -> OwnFile:
    """Give a file new content. Its name holds a hash of the content, so it gets a new name too."""
    start, _, end = file.path.rpartition("-")
    digest, _, suffix = end.partition(".")
    path = f"{start}-{short_hash(body, len(digest))}.{suffix}"
    new = replace(file, path=path, body=body, sealed=False)
    with repo.journal.transaction():
        discard(repo, file)
        filed_rows.refile(repo.journal, file.path, path)
        repo.journal.add_file(new)
    return new


def offer(repo: Repository, files: Iterable[OwnFile], process_id: int) -> None:
    """Note that the files are staged in the user's `git commit`.

    Until that ends, rematch leaves them alone.
    """
    with repo.journal.transaction():
        for file in files:
            repo.journal.put(_OFFERED, file.path, process_id)


def retract(repo: Repository, process_id: int) -> None:
    """Undo `offer` for one commit. This is needed when its hooks run rematch a second time."""
    for path, taker in repo.journal.all(_OFFERED, int).items():
        if taker == process_id:
            repo.journal.remove(_OFFERED, path)


def _in_open_commits(repo: Repository) -> set[str]:
    if not (offered := repo.journal.all(_OFFERED, int)):
        return set()
    from rematch_git.store.committing.git_activity import is_git

    ended = {path for path, process_id in offered.items() if not is_git(process_id)}
    with repo.journal.transaction():
        for path in ended:
            repo.journal.remove(_OFFERED, path)
    return offered.keys() - ended


def seal(repo: Repository, files: Collection[OwnFile]) -> None:
    """Stop waiting for these files to be committed."""
    if files:
        with repo.journal.transaction():
            for file in files:
                if file.kind is FileKind.CHANGE:
                    repo.journal.forget_file(file.path)
                else:
                    repo.journal.put(_TO_REMOVE, file.path, file)
                    repo.journal.add_file(replace(file, sealed=True))
    _announce(repo)


def _announce(repo: Repository) -> None:
    """Update the exclude file and the pre-commit hook's flag file to match the journal."""
    files = dict(repo.journal.query("SELECT path, kind FROM files WHERE NOT sealed"))
    if leftovers := repo.journal.all(_TO_REMOVE, OwnFile):
        cleared = hiding.clear_away(repo, [file for path, file in leftovers.items() if path not in files])
        settled = {file.path for file in cleared} - held_files.stashed(repo.git, leftovers)
        with repo.journal.transaction():
            for path in settled | (leftovers.keys() & files):
                repo.journal.remove(_TO_REMOVE, leftovers.pop(path).path)
    hiding.hide(repo, [*leftovers, *(path for path, kind in files.items() if kind != FileKind.CHANGE)])
    if files:
        (repo.data / FLAG).touch()
    else:
        (repo.data / FLAG).unlink(missing_ok=True)
