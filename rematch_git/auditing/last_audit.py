"""The few facts of the last audit from which `rematch` without a command chooses the next step.

They outlast the audit's cache, which every session and commit makes stale.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from rematch_git.auditing.results import Audit
from rematch_git.base.hashes import short_hash
from rematch_git.store.atomic import write_whole
from rematch_git.store.briefing import stamps_of
from rematch_git.store.location import HISTORY
from rematch_git.store.repository import Repository
from rematch_git.store.skipped_rules import SKIPPED
from rematch_git.store.working_tree import is_uncommitted


class LastAudit(msgspec.Struct, frozen=True):
    files: tuple[str, ...]  # the rule files
    state: str  # of those files, and of their rules' saved expectations
    had_sessions: bool
    checked: int  # rules that have an expectation
    open_rules: int
    tokens: int  # what every session loads of the project's own rule files
    unshared: int  # this clone's sessions that the team's history lacks
    history: str  # the state of that history, and of this clone's sessions
    files_to_commit: tuple[str, ...] = ()  # sharing holds back some of their rules until then

    def is_current(self, repo: Repository) -> bool:
        return self.state == _state(repo, self.files)

    def still_unshared(self, repo: Repository) -> int | None:
        """None if there may be some, but only a new audit could count them."""
        if any(not is_uncommitted(repo.git, name) for name in self.files_to_commit):
            return None
        return self.unshared if not self.unshared or self.history == _history(repo) else None


def last_audit(repo: Repository) -> LastAudit | None:
    with suppress(OSError, ValueError):
        return msgspec.json.decode(_path(repo).read_bytes(), type=LastAudit)
    return None


def remember(repo: Repository, audit: Audit) -> None:
    files = tuple(file.source for file in audit.files)
    facts = LastAudit(
        files,
        _state(repo, files),
        had_sessions=bool(audit.sessions),
        checked=sum(bool(result.expectation) for result in audit.rules),
        open_rules=audit.open_rules,
        tokens=sum(file.tokens for file in audit.start_files if file.owner == "project"),
        unshared=audit.team.unshared,
        history=_history(repo),
        files_to_commit=audit.team.files_to_commit,
    )
    _write(repo, facts)


def remember_sharing(repo: Repository, files_to_commit: tuple[str, ...]) -> None:
    if facts := last_audit(repo):
        _write(repo, msgspec.structs.replace(facts, unshared=0, files_to_commit=files_to_commit))


def _write(repo: Repository, facts: LastAudit) -> None:
    with suppress(OSError, ValueError):  # a read-only checkout, or a name that is no UTF-8
        write_whole(_path(repo), msgspec.json.encode(facts))


def _state(repo: Repository, files: tuple[str, ...]) -> str:
    view = repo.view()
    tracked = [(trial.entry.version, trial.status.archived) for trial in view.library if trial.entry.in_place]
    stamps = stamps_of(str(repo.top / name) for name in files)
    return short_hash(str([stamps, tracked, view.tree.listing(SKIPPED)]), 16)


def _history(repo: Repository) -> str:
    return short_hash(str([sorted(repo.tree().listing(HISTORY)), repo.journal.digest_count()]), 16)


def _path(repo: Repository) -> Path:
    return repo.cache / f"last-audit-{repo.location.key}.json"
