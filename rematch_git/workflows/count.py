"""Counting: from transcripts to rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rematch_git.entries.library import Library
from rematch_git.entries.personal_rows import set_apart
from rematch_git.entries.rows import Observation, SessionRow, observe
from rematch_git.entries.signals import row_of
from rematch_git.sessions.digest import Digest, storable
from rematch_git.store import clock, revisions
from rematch_git.store.committing import waiting
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit_unseen
from rematch_git.workflows.digests import read_digest
from rematch_git.workflows.trusted import counted_library

COUNTED = "counted-source"  # the journal's record of each source's stamp when it was last counted


@dataclass(frozen=True, slots=True)
class Counted:
    source: str
    outcome: Literal["counted", "unchanged", "ignored", "refused"]
    session: str | None = None
    notes: tuple[str, ...] = ()  # why it was ignored or refused, or which lines were skipped


def count(repo: Repository, sources: Sequence[str], branch: str | None = None) -> list[Counted]:
    """Count transcripts. One that is refused does not stop the others. Nothing is decided or committed."""
    tops = [str(top) for top in repo.worktrees()] if sources else []
    read = [read_source(repo, source, tops, branch or repo.branch()) for source in sources]
    with repo.lock():
        fresh = {row.session: row for row in record(repo, [digest for _, digest, _ in read if digest])}
        with repo.journal.transaction():
            for result, _, stamp in read:
                repo.journal.put(COUNTED, storable(result.source), stamp)
    return [
        _as_counted(result, digest, fresh[digest.session]) if digest and digest.session in fresh else result
        for result, digest, _ in read
    ]


def _as_counted(result: Counted, digest: Digest, row: SessionRow) -> Counted:
    notes = result.notes
    if unknown := sorted(set(digest.loaded) - {found.trial for found in row.results}):
        notes = (
            (
                f"not counted for {', '.join(unknown)}, because this clone lacks the file that started that "
                "trial"
            ),
            *notes,
        )
    return Counted(result.source, "counted", result.session, notes)


def read_source(
    repo: Repository, source: str, tops: list[str], branch: str
) -> tuple[Counted, Digest | None, str]:
    read = read_digest(source, tops, clock.now())
    if read.problem:
        return Counted(source, "refused", notes=(read.problem,)), None, read.stamp
    if not read.digest:
        return Counted(source, "ignored", notes=(read.ignored, *read.skipped)), None, read.stamp
    known = repo.journal.digest(read.digest.session)
    if known and not repo.journal.is_history(known.session):
        branch = known.branch
    return Counted(source, "unchanged", read.digest.session, read.skipped), read.on(branch), read.stamp


def record(repo: Repository, digests: Sequence[Digest]) -> list[SessionRow]:
    """Store the digests, and write a row for each session that has more events or better labels
    than before.
    """
    with repo.lock():
        admit_unseen(repo)
        view = repo.view()
        rows, library = [], counted_library(repo, view.library)
        if any(entry.in_place for entry in library.entries):
            digests = _with_rules_in_place(repo, library, digests)
        with repo.journal.transaction():
            for digest in digests:
                digest = digest.or_better(repo.journal.digest(digest.session))
                repo.journal.add_digest(digest, history=False)
                earlier = view.ledger.rows_of(digest.session)
                row = row_of(digest, library_for(repo, library, digest), earlier)
                standing = observe(earlier)
                if not standing or _outranks(row, standing):
                    rows.append(row)
            repo.journal.add_rows(set_apart(rows, view.personal_ids))
        waiting.write_rows(repo, [])
        return rows


def _with_rules_in_place(repo: Repository, library: Library, digests: Sequence[Digest]) -> list[Digest]:
    """Add the tracked rules that each session had.

    A resumed session keeps those that it was found to have before.
    """
    from rematch_git.workflows.in_place import Holdings

    holdings, found = Holdings(repo, library), []
    for digest in digests:
        known = None if repo.journal.is_history(digest.session) else repo.journal.digest(digest.session)
        found.append(holdings.applied_to(digest.with_deliveries_of(known) if known else digest))
    return found


def library_for(repo: Repository, library: Library, digest: Digest) -> Library:
    """Return the library to count a session with.

    If it had entries that this branch lacks, add its own branch's.
    """
    if all(map(library.admission_of, digest.loaded)) or repo.settings.trusted:
        return library
    head = revisions.branch_head(repo.git, digest.branch)
    return library.adding(*repo.at(head).library.decisions) if head else library


def _outranks(row: SessionRow, seen: Observation) -> bool:
    """Whether the new row should replace the stored one.

    A new mark needs a new row only if it changes a result.
    """
    standing = seen.row
    if row.rank[:2] == standing.rank[:2]:
        return row.marks > standing.marks and set(row.results) != set(seen.results)
    return row.rank > standing.rank
