"""Adding what is waiting to the user's own commit."""

from collections import defaultdict
from dataclasses import dataclass

from rematch_git.core.decision import Decision
from rematch_git.store.committing import lfs, staging, waiting
from rematch_git.store.committing.branch_names import without_private_names
from rematch_git.store.committing.open_commit import OpenCommit
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.location import COUNTERS
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit_unseen
from rematch_git.workflows.cargo import Cargo
from rematch_git.workflows.reverts import honour_reverts


@dataclass(frozen=True, slots=True)
class Ride:
    decisions: list[Decision]
    rows: int
    changes: list[str]  # paths


def ride(repo: Repository, commit: OpenCommit) -> Ride | None:
    """Stage what may go with the commit. Call it under the repository's lock."""
    index = commit.git
    waiting.retract(repo, commit.process_id)
    honour_reverts(repo)
    admit_unseen(repo)
    cargo = Cargo(repo, index.text("write-tree"))
    files = _chosen(repo, cargo, commit) if cargo.is_welcome else []
    if not files:
        return None
    decisions = [decision for file in files if (decision := cargo.decision_in(file))]
    files += lfs.mend_for(repo, files)
    laid = waiting.lay_out(repo, without_private_names(repo, files))
    objects = staging.store_blobs(index, {file.path: file.body for file in laid})
    waiting.offer(repo, laid, commit.process_id)
    if commit.is_in_place:
        with staging.exclusively(index):
            staging.stage(index, objects)
    else:  # Git drops this index if the commit is aborted
        staging.put(index, objects)
    staging.refresh(index, objects)
    rows = sum(file.body.count(b"\n") for file in files if file.kind is FileKind.SIDECAR)
    explained = {decision.entry for decision in decisions}
    changes = [f.path for f in files if f.kind is FileKind.CHANGE and not f.path.startswith(COUNTERS)]
    return Ride(
        decisions, rows, [p for p in changes if p.rpartition("/")[2].rpartition(".")[0] not in explained]
    )


def _chosen(repo: Repository, cargo: Cargo, commit: OpenCommit) -> list[OwnFile]:
    editable = [file.path for file in cargo.waiting if file.kind in (FileKind.CHANGE, FileKind.ENTRY)]
    staged = staging.in_index(commit.git, editable)
    theirs = {path for path, _ in staged.items() - staging.in_commit(repo.git, "HEAD", editable).items()}
    files = [*cargo.changes, *filter(cargo.belongs, cargo.sidecars)]
    stranded = []
    for decision in cargo.decisions:
        files += (grounded := cargo.with_grounds(decision))
        stranded += [decision] * (not grounded and not decision.sealed and cargo.is_overdue(decision))
    # Such as the admission of a draft. It stays in the journal, and goes if its entry is ever committed.
    waiting.seal(repo, stranded)

    by_branch: dict[str, list[OwnFile]] = defaultdict(list)
    chosen: list[OwnFile] = []
    for file in {file.path: file for file in files if file.path not in theirs}.values():
        (by_branch[file.branch] if file.kind is FileKind.SIDECAR else chosen).append(file)
    for branch, sidecars in by_branch.items():
        old = [file for file in sidecars if file in cargo.sidecars]
        copies = [file for file in sidecars if file not in old]  # another branch has these too
        chosen.append(waiting.gather(repo, branch, old, copies) if len(sidecars) > 1 else sidecars[0])
    return chosen
