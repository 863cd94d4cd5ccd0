"""Removes a local branch's name from rows that are committed before the branch is pushed or merged."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from rematch_git.entries.rows import UNNAMED, Row, decode_row, line_of, ref_of
from rematch_git.store import filed_rows
from rematch_git.store.committing import held_files, waiting
from rematch_git.store.formats.sidecars import folder_of
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.location import COUNTERS, DETACHED
from rematch_git.store.repository import Repository


def without_private_names(repo: Repository, files: Sequence[OwnFile]) -> list[OwnFile]:
    """Return the files to commit in place of these, with private branch names removed. Hold the lock."""
    sidecars = [file for file in files if file.kind is FileKind.SIDECAR]
    private = _private(repo, {file.branch for file in sidecars})
    if private:
        hidden = [file for file in sidecars if file.branch in (*private, UNNAMED)]
        files = [*(file for file in files if file not in hidden), _as_one_unnamed(repo, hidden)]
    return [_listing_unnamed(repo, file) if file.kind is FileKind.DECISION else file for file in files]


def _private(repo: Repository, names: set[str]) -> set[str]:
    if not (names := names - {repo.branch(), DETACHED, UNNAMED}):
        return names
    pushed = repo.git.text("for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes").splitlines()
    return {
        name
        for name in names - {*pushed, *held_files.default_branches(repo.git)}
        if not repo.git.ask("rev-parse", "--quiet", "--verify", f"HEAD:{COUNTERS}/{folder_of(name)}")
    }


def _unnamed(row: Row) -> Row:
    return decode_row(line_of(msgspec.structs.replace(row, branch=UNNAMED)))


def _as_one_unnamed(repo: Repository, sidecars: list[OwnFile]) -> OwnFile:
    """Merge the sidecars into one without branch names.

    The journal keeps the named rows, filed under the new one.
    """
    rows = [decode_row(line) for file in sidecars for line in file.body.splitlines()]
    unnamed = list(map(_unnamed, rows))
    stand_in = replace(sidecars[0], body=b"\n".join(map(line_of, unnamed)))
    with repo.journal.transaction():
        repo.journal.add_rows(unnamed)
        spent = waiting.in_no_commit(repo, sidecars)
        for file in spent:
            waiting.discard(repo, file)
        gathered = waiting.gather(
            repo, UNNAMED, [file for file in spent if file.branch == UNNAMED], [stand_in]
        )
        filed_rows.file_under(repo.journal, gathered.path, rows)
    return gathered


def _listing_unnamed(repo: Repository, file: OwnFile) -> OwnFile:
    """Update a decision's list of rows.

    A row's reference is a hash, which changes when its branch name is removed.
    """
    named = filed_rows.guests_of(repo.journal, UNNAMED, file.body)
    if not (new := {ref_of(row): ref_of(_unnamed(row)) for row in named}):
        return file
    from rematch_git.store.formats.decision_files import decision_bytes, parse_decision

    decision = parse_decision(file.body, file.path)
    refs = tuple(dict.fromkeys(new.get(ref, ref) for ref in decision.rows))
    return waiting.rewritten(repo, file, decision_bytes(replace(decision, rows=refs)))
