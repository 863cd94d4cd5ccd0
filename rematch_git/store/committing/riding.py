"""Staging waiting files for the user's own commit. Hold the repository's lock."""

from collections import defaultdict

from rematch_git.store.committing import staging, waiting
from rematch_git.store.committing.branch_names import without_private_names
from rematch_git.store.committing.next_commit import NextCommit
from rematch_git.store.committing.open_commit import OpenCommit
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.location import HISTORY
from rematch_git.store.repository import Repository


def next_commit_of(repo: Repository, commit: OpenCommit) -> NextCommit:
    return NextCommit(repo, commit.git.text("write-tree"))


def stage(repo: Repository, commit: OpenCommit, files: list[OwnFile]) -> None:
    index = commit.git
    laid = waiting.lay_out(repo, without_private_names(repo, files))
    objects = staging.store_blobs(index, {file.path: file.body for file in laid})
    waiting.offer(repo, laid, commit.process_id)
    if commit.is_in_place:
        with staging.exclusively(index):
            staging.stage(index, objects)
    else:  # Git discards this index if the commit is aborted
        staging.put(index, objects)
    staging.refresh(index, objects)


def chosen_for(repo: Repository, upcoming: NextCommit, commit: OpenCommit) -> list[OwnFile]:
    """Choose the files to add to the user's commit, with one sidecar for each branch."""
    editable = [file.path for file in upcoming.waiting if file.kind in (FileKind.CHANGE, FileKind.ENTRY)]
    staged = staging.in_index(commit.git, editable)
    theirs = {path for path, _ in staged.items() - staging.in_commit(repo.git, "HEAD", editable).items()}
    # `audit --share --no-commit` lets the user read what they would publish, so only they commit it.
    changes = [file for file in upcoming.changes if not file.path.startswith(f"{HISTORY}/")]
    files = [*changes, *filter(upcoming.belongs, upcoming.sidecars)]
    stranded = []
    for decision in upcoming.decisions:
        files += (grounded := upcoming.with_grounds(decision))
        if not grounded and not decision.sealed and upcoming.is_overdue(decision):
            stranded.append(decision)
    # A stranded decision, such as the admission of an entry that was never committed, stops waiting. The
    # journal keeps it, and it is committed if its entry ever is.
    waiting.seal(repo, stranded)

    by_branch: dict[str, list[OwnFile]] = defaultdict(list)
    chosen: list[OwnFile] = []
    for file in {file.path: file for file in files if file.path not in theirs}.values():
        (by_branch[file.branch] if file.kind is FileKind.SIDECAR else chosen).append(file)
    for branch, sidecars in by_branch.items():
        old = [file for file in sidecars if file in upcoming.sidecars]
        copies = [file for file in sidecars if file not in old]  # another branch has these too
        chosen.append(waiting.gather(repo, branch, old, copies) if len(sidecars) > 1 else sidecars[0])
    return chosen
