"""Adding what is waiting to the user's own commit."""

from dataclasses import dataclass

from rematch_git.entries.decision import Decision
from rematch_git.store.committing import lfs, riding, waiting
from rematch_git.store.committing.open_commit import OpenCommit
from rematch_git.store.journal import FileKind
from rematch_git.store.location import COUNTERS
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit_unseen
from rematch_git.workflows.reverts import honour_reverts


@dataclass(frozen=True, slots=True)
class Ride:
    decisions: list[Decision]
    rows: int
    changes: list[str]  # paths


def ride(repo: Repository, commit: OpenCommit) -> Ride | None:
    """Stage the waiting files that may go into the user's commit. Hold the repository's lock."""
    waiting.retract(repo, commit.process_id)
    honour_reverts(repo)
    admit_unseen(repo)
    upcoming = riding.next_commit_of(repo, commit)
    files = riding.chosen_for(repo, upcoming, commit) if upcoming.is_welcome else []
    if not files:
        return None
    decisions = [decision for file in files if (decision := upcoming.decision_in(file))]
    files += lfs.mend_for(repo, files)
    riding.stage(repo, commit, files)
    rows = sum(file.body.count(b"\n") for file in files if file.kind is FileKind.SIDECAR)
    explained = {decision.entry for decision in decisions}
    changes = [f.path for f in files if f.kind is FileKind.CHANGE and not f.path.startswith(COUNTERS)]
    return Ride(
        decisions, rows, [p for p in changes if p.rpartition("/")[2].rpartition(".")[0] not in explained]
    )
