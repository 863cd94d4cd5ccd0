"""Which waiting files may go into the next commit of one worktree."""

from datetime import timedelta
from functools import cached_property

from rematch_git.base.problems import Problem
from rematch_git.entries.decision import Decision
from rematch_git.entries.rows import ref_of, session_of
from rematch_git.store import clock, filed_rows
from rematch_git.store.committing import held_files, hiding, staging, waiting
from rematch_git.store.formats.sidecars import is_named_by, parse_sidecar
from rematch_git.store.journal import FileKind, OwnFile, own_file
from rematch_git.store.location import COUNTERS, POLICY
from rematch_git.store.repository import Repository
from rematch_git.store.trees import obstruction
from rematch_git.store.view import View

PATIENCE = timedelta(days=3)  # how long a file waits for a commit on its own branch


class NextCommit:
    """Chooses files for one commit.

    Hold the lock. `tree` is what the commit holds so far, if that is not HEAD.
    """

    def __init__(self, repo: Repository, tree: str | None = None) -> None:
        self._repo = repo
        self._tree = tree
        self.waiting = waiting.reconcile(repo)

    @cached_property
    def _head(self) -> str | None:
        return staging.head_of(self._repo.git)

    @cached_property
    def _revisions(self) -> list[View]:
        """What the commit holds so far, and then its parent."""
        return [self._repo.at(name) for name in (self._tree, self._head) if name]

    @cached_property
    def _view(self) -> View:
        return self._repo.view()

    @cached_property
    def _working_branches(self) -> set[str]:
        return held_files.working_branches(self._repo.git)

    @property
    def is_welcome(self) -> bool:
        """Whether the branch is set up for rematch.

        If it is not, only what the user asks for is committed there.
        """
        committed = any(view.has_policy for view in self._revisions[:1])
        return committed or any(file.path == POLICY for file in self.changes)

    def is_overdue(self, file: OwnFile) -> bool:
        return clock.now().timestamp() - file.written > PATIENCE.total_seconds()

    def belongs(self, file: OwnFile) -> bool:
        """Whether the file may go into a commit on the current branch.

        Another branch's file may if that branch is the default one or is deleted, or if the file has waited
        too long. So may any in an unattended clone, which will make no later commit.
        """
        own = file.branch == self._repo.branch() or bool(self._repo.settings.trusted)
        return own or self.is_overdue(file) or file.branch not in self._working_branches

    @cached_property
    def changes(self) -> list[OwnFile]:
        """What typed commands wrote in this worktree without committing it."""
        written = [file for file in self.waiting if file.kind is FileKind.CHANGE]
        intact = [file for file in written if hiding.is_intact(self._repo.read(file.path), file)]
        return [file for file in intact if not self._stays_behind(file)]

    def _stays_behind(self, file: OwnFile) -> bool:
        """Whether the file is an entry for another branch only.

        Committing it here would reveal that branch's name.
        """
        if file.branch == self._repo.branch():
            return False
        view = self._view
        return any(
            view.entry_paths[e.id] == file.path and e.branch == file.branch for e in view.library.entries
        )

    @cached_property
    def sidecars(self) -> list[OwnFile]:
        """Return the uncommitted sidecars of all branches.

        `belongs` says which of them may go into this commit.
        """
        still = [file for file in self.waiting if file.kind is FileKind.SIDECAR]
        found = self._absent([*waiting.lost(self._repo, FileKind.SIDECAR), *still])
        return [file for file in found if not self.obstructions([file])]

    def obstructions(self, files: list[OwnFile]) -> list[Problem]:
        """Return the links and files that prevent these files from being written to the working tree."""
        return list(dict.fromkeys(filter(None, (obstruction(self._repo.top, file.path) for file in files))))

    @cached_property
    def decisions(self) -> list[OwnFile]:
        """Return the uncommitted decisions, oldest first.

        `with_grounds` says whether each can be committed.
        """
        still = [file for file in self.waiting if file.kind is FileKind.DECISION]
        found = self._absent([*waiting.lost(self._repo, FileKind.DECISION), *still])
        return sorted(found, key=lambda file: file.written)

    def decision_in(self, file: OwnFile) -> Decision | None:
        return self._view.decisions_by_path.get(file.path)

    def with_grounds(self, file: OwnFile) -> list[OwnFile]:
        """Return a decision's file, with whatever the commit lacks of its entry, admission and rows.

        If one of those cannot be committed, the list is empty, and the decision goes on waiting.
        """
        decision, view = self.decision_in(file), self._view
        if not decision or not file.path.startswith(f"{view.policy.entries_dir}/{decision.entry}/"):
            return []
        entry = self._entry_for(decision)
        if not entry and not self._knows_version(decision):
            return []
        if not all(ref in map(ref_of, view.ledger.rows_of(session_of(ref))) for ref in decision.rows):
            return []  # it rests on a teammate's rows, which this branch has not merged
        admission = view.library.admission_of(decision.trial)
        paths = [path for path, other in view.decisions_by_path.items() if other == admission]
        paths += filed_rows.sidecars_of(self._repo.journal, decision.rows)
        grounds = [own for path in dict.fromkeys(paths) for own in self._repo.journal.files_at(path)]
        files = [*entry, *self._absent([file, *(own for own in grounds if own.path != file.path)])]
        return [] if self.obstructions(files) else files

    def _entry_for(self, decision: Decision) -> list[OwnFile]:
        trial, path = self._view.library.get(decision.entry), self._view.entry_paths.get(decision.entry)
        if not trial or trial.entry.version != decision.version:
            return []
        drafted = [file for file in self.waiting if file.kind is FileKind.ENTRY and self.belongs(file)]
        return [file for file in (*self.changes, *drafted) if file.path == path]

    def _knows_version(self, decision: Decision) -> bool:
        """Whether this version of the entry is committed, or in this commit.

        Until then its decisions wait.
        """
        trials = [view.library.get(decision.entry) for view in self._revisions]
        if not trials or not trials[0]:
            return False
        earlier = self._revisions[0].library.life_of(decision.entry)
        return decision.version in {*(t.entry.version for t in trials if t), *(d.version for d in earlier)}

    def _absent(self, files: list[OwnFile]) -> list[OwnFile]:
        present = staging.in_commit(self._repo.git, self._tree or self._head, [file.path for file in files])
        return [file for file in files if file.path not in present]


def reverted_sidecars(repo: Repository) -> dict[str, OwnFile]:
    """Read the sidecars that reverts removed from history, so anyone can restore them.

    Edited ones are left out.
    """
    removed = held_files.removed_by_reverts(repo.git, COUNTERS)
    files = {}
    for path, body in zip(removed, repo.git.blobs(removed.values()), strict=True):
        rows, problems = parse_sidecar(body, path)
        if rows and not problems and is_named_by(body, path):
            files[path] = own_file(path, FileKind.SIDECAR, body, rows[0].branch)
    return files
