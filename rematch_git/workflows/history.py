"""Importing past sessions. They become digests in the journal and never rows, so they move no counter."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from rematch_git.core.digest import Digest, digest_of, storable
from rematch_git.core.errors import RematchError
from rematch_git.hosts import transcripts
from rematch_git.hosts.stores import tops_for
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.export_history import past_exports
from rematch_git.workflows.late_history import late_history, note_late_history

Progress = Callable[[int, int], None]  # called with how many transcripts are done, and how many are due

_IMPORTED = "imported-source"  # the journal's record of each source's stamp when it was last imported
_ORIGINS = ("clone", "session-origins")
_SUFFIXES = (".jsonl", ".json", ".db")
_FEW = 4  # transcripts, which are read sooner than other processes are started
_SAVED_TOGETHER = 50


@dataclass(slots=True)
class HistoryImport:
    imported: int = 0  # sessions that are new, or have grown
    unchanged: int = 0  # imported or counted before
    ignored: int = 0  # a subagent's own transcript, or one that lacks a human input or a reply
    hosts: Counter[str] = field(default_factory=Counter)  # of the imported sessions
    redirects: int = 0  # in the imported sessions
    skipped_lines: dict[str, int] = field(default_factory=dict)  # by source; `rematch trace` lists them
    missing_stores: dict[str, str] = field(default_factory=dict)  # by host
    problems: list[str] = field(default_factory=list)  # stores and files that could not be read
    warnings: list[str] = field(default_factory=list)  # of entries that were admitted without this history


@dataclass(frozen=True, slots=True)
class _Due:
    source: str
    stamp: str
    optional: bool  # it merely lay in a given folder, so it need not be a transcript


@dataclass(frozen=True, slots=True)
class _Read:
    due: _Due
    digest: Digest | None = None
    skipped: int = 0
    problem: str = ""


def import_history(
    repo: Repository, progress: Progress | None = None, files: Sequence[Path | str] = ()
) -> HistoryImport:
    """Import this repository's sessions from every host's store or, wherever they ran, those in `files`.

    `files` may hold folders. What cannot be read is named in the result, and the rest is still imported.
    """
    result = HistoryImport()
    sources = _sources_among(files, result) if files else _sources_in_stores(repo, result)
    known = repo.journal.all(_IMPORTED, str)
    # Stamps are taken before reading, so that a write in between shows the next time.
    stamped = [
        _Due(source, transcripts.stamp(source) or "", optional) for source, optional in sources.items()
    ]
    due = [each for each in stamped if each.stamp != known.get(storable(each.source))]
    result.unchanged = len(stamped) - len(due)
    if not due:
        return result
    exports = past_exports(repo)
    reads = _read_all(repo, due, progress)
    while batch := list(islice(reads, _SAVED_TOGETHER)):
        with repo.journal.transaction():
            for read in batch:
                _save(repo, read, read.digest and exports.applied_to(read.digest), result)
    if result.imported:
        note_late_history(repo)
        result.warnings = late_history(repo, repo.view().library)
    return result


def _sources_in_stores(repo: Repository, result: HistoryImport) -> dict[str, bool]:
    known = repo.journal.get(*_ORIGINS, transcripts.Origins)
    discovery = transcripts.discover(repo.worktrees(), known=known)
    origins = {source: origin for source, origin in discovery.origins.items() if source == storable(source)}
    if origins != (known or {}):
        repo.journal.put(*_ORIGINS, origins)
    result.problems += discovery.problems
    result.missing_stores = discovery.missing
    return {found.source: False for found in discovery.found}


def _sources_among(files: Sequence[Path | str], result: HistoryImport) -> dict[str, bool]:
    sources: dict[str, bool] = {}
    for given in (Path(os.path.abspath(file)) for file in files):
        optional = given.is_dir()
        for file in _files_in(given, result) if optional else [given]:
            try:
                for source in transcripts.sources_in(file):
                    sources[source] = optional and sources.get(source, True)
            except RematchError as error:
                if not optional or "opencode" in file.name:
                    result.problems.append(str(error))
    return sources


def _files_in(folder: Path, result: HistoryImport) -> list[Path]:
    def note(error: OSError) -> None:
        result.problems.append(f"cannot list {error.filename}: {error.strerror}")

    files = (Path(inner, name) for inner, _, names in os.walk(folder, onerror=note) for name in names)
    return sorted(file for file in files if file.suffix in _SUFFIXES and os.path.isfile(file))


def _read_all(repo: Repository, due: Sequence[_Due], progress: Progress | None) -> Iterator[_Read]:
    read = partial(_read, tops=[str(top) for top in repo.worktrees()], branch=repo.branch(), now=clock.now())
    if progress:
        progress(0, len(due))
    for done, each in enumerate(_on_all_cores(read, due), 1):
        if progress:
            progress(done, len(due))
        yield each


def _on_all_cores(read: Callable[[_Due], _Read], due: Sequence[_Due]) -> Iterator[_Read]:
    cores = min(os.cpu_count() or 1, len(due), 60)  # Windows allows no more
    if cores == 1 or len(due) <= _FEW:
        yield from map(read, due)
        return
    pool = ProcessPoolExecutor(cores)
    try:
        yield from pool.map(read, due)
    except BrokenExecutor as error:
        raise RematchError("a process that read transcripts was killed; import again to go on") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _read(due: _Due, tops: list[str], branch: str, now: datetime) -> _Read:
    try:
        session = transcripts.read(due.source)
    except RematchError as error:
        harmless = due.optional and transcripts.is_foreign(due.source)
        return _Read(due, problem="" if harmless else str(error))
    tops = tops_for(session.cwd, tops)
    return _Read(
        due, digest_of(session, due.source, tops, session.branch or branch, now), len(session.skipped)
    )


def _save(repo: Repository, read: _Read, digest: Digest | None, result: HistoryImport) -> None:
    if read.problem:
        result.problems.append(read.problem)
        return  # without a stamp, so that it is tried again
    source = storable(read.due.source)
    if read.skipped:
        result.skipped_lines[source] = read.skipped
    if digest is None:
        result.ignored += 1
    elif _adds_nothing(repo, digest):
        result.unchanged += 1
    else:
        repo.journal.add_digest(digest, history=True)
        result.imported += 1
        result.hosts[digest.host] += 1
        result.redirects += sum(said.kind is not None for said in digest.inputs)
    repo.journal.put(_IMPORTED, source, read.due.stamp)


def _adds_nothing(repo: Repository, digest: Digest) -> bool:
    known = repo.journal.digest(digest.session)
    return known is not None and (known.events >= digest.events or not repo.journal.is_history(known.session))
