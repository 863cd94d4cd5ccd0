"""What people do to an entry by hand: retire, revive, pin, promote and edit. Only `commit_entry` commits."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.entries.decision import Decision, Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.gate import judge, limits_passed
from rematch_git.entries.lint import lint
from rematch_git.store import clock, working_tree
from rematch_git.store.committing import waiting
from rematch_git.store.committing.next_commit import NextCommit
from rematch_git.store.formats.entry_files import parse_entry, with_its_format
from rematch_git.store.formats.yaml_edits import edited
from rematch_git.store.journal import FileKind
from rematch_git.store.personal_files import is_personal_path
from rematch_git.store.repository import Repository
from rematch_git.store.view import View
from rematch_git.workflows.admit import (
    THROUGH_THE_GATE,
    Admitter,
    admission_of,
    admit_unseen,
    record_decision,
)
from rematch_git.workflows.committing import Committed, commit_changes, commit_decisions


def retire(repo: Repository, entry_id: str, because: str | None = None) -> Decision | None:
    """Retire an entry by hand. Returns the decision, or None if it is retired already."""
    with repo.lock():
        admit_unseen(repo)
        view = repo.view()
        trial = view.library[entry_id]
        if trial.recorded is Status.RETIRED:
            return None
        if faults := lint(Entry(entry_id, "", reason=because)):
            raise RematchError(f"the {faults[0].message}")
        matched = [outcome.session for outcome in view.ledger.hits(trial.key) if outcome.matched]
        observations = filter(None, map(view.ledger.observation, matched))
        decision = Decision(
            entry=entry_id,
            status=Status.RETIRED,
            text=trial.entry.text,
            because=because or "retired by hand",
            version=trial.entry.version,
            round=trial.round,
            at=clock.now(),
            by="user",
            counters=view.ledger.counters(trial.key),
            rows=tuple(ref for observation in observations for ref in observation.refs),
        )
        record_decision(repo, view, decision)
        return decision


def revive(repo: Repository, entry_id: str) -> Decision:
    """Start a new round of an archived entry, with counters from zero."""
    with repo.lock():
        admit_unseen(repo)
        view = repo.view()
        trial = view.library[entry_id]
        _refuse_if_replaced(trial.replaced_by, entry_id)
        if not trial.status.archived:
            raise RematchError(
                f"{entry_id} is {trial.status}; only a retired or dormant entry can be revived"
            )
        if refusal := judge(trial.entry, view.library, view.policy.caps, clock.now()):
            raise RematchError(f"{entry_id} is refused: {refusal.message}")
        return _new_round(repo, view, entry_id)


def _new_round(repo: Repository, view: View, entry_id: str) -> Decision:
    trial = view.library[entry_id]
    decision = admission_of(repo, view, trial.entry, "user", THROUGH_THE_GATE, trial.round + 1)
    record_decision(repo, view, decision)
    return decision


def _refuse_if_replaced(successor: str | None, entry_id: str) -> None:
    if successor:
        raise RematchError(f"{successor} replaces {entry_id}; `rematch rollback {successor}` brings it back")


def pin(repo: Repository, entry_id: str) -> None:
    """Pin an entry. A retired or dormant one also starts a new round, so that agents get it again."""
    with repo.lock():
        trial = repo.view().library[entry_id]
        _refuse_if_replaced(trial.replaced_by, entry_id)
        change_entry(repo, entry_id, {"pinned": True}, f"rematch: pin {entry_id}")
        if trial.status.archived:
            _new_round(repo, repo.view(), entry_id)


def unpin(repo: Repository, entry_id: str) -> None:
    change_entry(repo, entry_id, {"pinned": None}, f"rematch: unpin {entry_id}")


def promote(repo: Repository, entry_id: str) -> None:
    """Make a branch's entry shared. It keeps its version, status and counters.

    A personal entry starts a new trial, since the team has none of the rows that it was judged by.
    """
    with repo.lock():
        view = repo.view()
        trial = view.library[entry_id]
        if trial.entry.personal:
            _share(repo, trial.entry, Path(view.entry_paths[entry_id]))
            return
        if not trial.entry.branch:
            raise RematchError(
                f"{entry_id} is shared already; only a branch's entry or a personal one can be promoted"
            )
        limit = {Status.KEPT: "kept_general", Status.PROVISIONAL: "provisional_per_branch"}.get(trial.status)
        for refusal in limits_passed(
            replace(trial.entry, branch=None), view.library, view.policy.caps, clock.now()
        ):
            if refusal.limit == limit:
                raise RematchError(f"{entry_id} is refused: {refusal.message}")
        change_entry(repo, entry_id, {"branch": None, "scope": None}, f"rematch: promote {entry_id}")


def _share(repo: Repository, entry: Entry, file: Path) -> None:
    admit_unseen(repo)
    admitter = Admitter(repo)
    admitter.view = repo.view(personal=False)
    if refusal := admitter.admit(replace(entry, personal=False)).refusal:
        raise RematchError(f"{entry.id} is refused: {refusal.message}")
    file.unlink()


def entry_path(view: View, entry_id: str) -> str:
    """Return the path of an entry's file, even if the file cannot be parsed, so that the user can fix it."""
    if not view.library.get(entry_id) and (problem := view.library.unreadable.get(entry_id)):
        return problem.path
    return view.entry_paths[view.library[entry_id].entry.id]


def entry_file(repo: Repository, entry_id: str) -> tuple[str, bytes]:
    """Return the path and content of an entry's file. An uncommitted one may exist only in the journal."""
    path = entry_path(repo.view(), entry_id)
    return path, repo.read(path) or b"".join(file.body for file in repo.journal.files_at(path))


def change_entry(repo: Repository, entry_id: str, changes: Mapping[str, object], message: str) -> None:
    """Set keys of an entry's file, which may be dotted. None removes one. Comments stay."""
    with repo.lock():
        path, data = entry_file(repo, entry_id)
        rewrite_entry(repo, entry_id, edited(data, path, changes), message)


def rewrite_entry(repo: Repository, entry_id: str, data: bytes, message: str) -> None:
    """Replace an entry's file. If that makes a new version, it must pass the gate, and starts a new trial."""
    with repo.lock():
        admit_unseen(repo)
        view = repo.view()
        path, before = entry_file(repo, entry_id)
        entry = replace(parse_entry(data, path), personal=is_personal_path(path))
        old = view.library.get(entry_id)
        data = with_its_format(data, path, entry) if data != before else data
        is_new = not old or old.entry.version != entry.version
        refusal = judge(entry, view.library, view.policy.caps, clock.now())
        # The caps do not apply to an entry that is already in use.
        exempt = refusal and old and not old.status.archived and hasattr(view.policy.caps, refusal.limit)
        if refusal and not exempt and (is_new or refusal.limit in ("replaces", "sibling_of")):
            raise RematchError(f"the change is refused: {refusal.message}")
        if faults := [fault for fault in lint(entry) if not old or fault not in lint(old.entry)]:
            raise RematchError(f"the change is refused: {faults[0].message}")
        if data != before:
            change_file(repo, path, data, message)
            admit_unseen(repo)


def change_file(repo: Repository, path: str, data: bytes, message: str) -> None:
    """Write a file for rematch to commit.

    If it has the user's uncommitted work, it is left for them to commit.
    """
    ours = [file.body for file in waiting.waiting_files(repo) if file.path == path]
    if repo.read(path) in (None, *ours) or not is_uncommitted(repo, path):
        waiting.write_file(repo, path, FileKind.CHANGE, data, f"{message}\n")
    else:
        repo.write(path, data)


def is_uncommitted(repo: Repository, path: str) -> bool:
    return not is_personal_path(path) and working_tree.is_uncommitted(repo.git, path)


def left_to_the_user(repo: Repository) -> list[str]:
    """A line for each entry whose decisions wait, because rematch never commits the user's own edits."""
    with repo.lock():
        upcoming, view = NextCommit(repo), repo.view()
        stuck = [upcoming.decision_in(file) for file in upcoming.decisions if not upcoming.with_grounds(file)]
    trials = {decision.trial for decision in stuck if decision}
    return [
        f"The decisions of {trial.entry.id} are in effect, and wait until you commit {path}."
        for trial in view.library
        if trial.key in trials and is_uncommitted(repo, path := view.entry_paths[trial.entry.id])
    ]


def commit_entry(repo: Repository, entry_id: str) -> Committed:
    """Commit what was just done to one entry."""
    with repo.lock():
        first = commit_decisions(repo, typed=True, only=entry_id)
        second = commit_changes(repo, [entry_path(repo.view(), entry_id)])
        return Committed([*first.commits, *second.commits], first.obstacle or second.obstacle)
