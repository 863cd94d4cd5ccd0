"""Takes over the files that were waiting for a commit when the journal was deleted or lost."""

from contextlib import suppress

from rematch_git.base.problems import BadFile
from rematch_git.entries.decision_messages import commit_message
from rematch_git.store import filed_rows
from rematch_git.store.formats.record_names import is_unedited
from rematch_git.store.formats.sidecars import parse_sidecar
from rematch_git.store.journal import FileKind, Journal, own_file
from rematch_git.store.location import COUNTERS, locate
from rematch_git.store.repository import Repository

_ADOPTED = ("clone", "strays-adopted")


def adopt_strays(repo: Repository) -> None:
    """Add the uncommitted rematch files of every worktree to the journal.

    This runs once for each new journal.
    """
    if repo.journal.get(*_ADOPTED, bool):
        return
    for top in repo.worktrees():
        if (location := locate(str(top))) and location.common == repo.location.common:
            _adopt_from(Repository(location), repo.journal)
    repo.journal.put(*_ADOPTED, True)


def _adopt_from(worktree: Repository, journal: Journal) -> None:
    view = worktree.view()
    for path in worktree.git.names("ls-files", "--others", "-z", "--", COUNTERS, view.policy.entries_dir):
        decision = view.decisions_by_path.get(path)
        if not (decision or path.endswith(".jsonl")) or journal.files_at(path):
            continue
        with suppress(BadFile):
            body = worktree.read(path) or b""
            if not is_unedited(body, path):
                continue
            if decision:
                message = commit_message(decision)
                journal.add_file(own_file(path, FileKind.DECISION, body, worktree.branch(), message))
            elif rows := parse_sidecar(body, path)[0]:
                with journal.transaction():
                    journal.add_rows(rows)
                    filed_rows.file_under(journal, path, rows)
                    journal.add_file(own_file(path, FileKind.SIDECAR, body, rows[0].branch))
