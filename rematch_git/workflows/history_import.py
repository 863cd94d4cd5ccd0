"""Importing past sessions. They become digests in the journal and never rows, so they move no counter."""

import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import transcripts
from rematch_git.hosts.records import LINE_SUFFIXES
from rematch_git.hosts.stores import Origins
from rematch_git.sessions.digest import FORMAT, Digest, storable
from rematch_git.store.repository import Repository
from rematch_git.workflows.digests import Read, read_again, read_digests
from rematch_git.workflows.export_history import past_exports
from rematch_git.workflows.late_history import late_history, note_late_history
from rematch_git.workflows.removed_worktrees import sessions_in_removed

Progress = Callable[[int, int], None]  # called with how many transcripts are done, and how many are due

_IMPORTED = "imported-source"  # the journal's record of each source's stamp when it was last imported
_ORIGINS = ("clone", "session-origins")
_SUFFIXES = (*LINE_SUFFIXES, ".json", ".db")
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
    # Sessions left out, by folder: it is gone, and may have been a worktree of this clone.
    removed_folders: dict[str, int] = field(default_factory=dict)


def import_history(
    repo: Repository, progress: Progress | None = None, files: Sequence[Path | str] = ()
) -> HistoryImport:
    """Import this repository's sessions from every host's store or, wherever they ran, those in `files`.

    `files` may hold folders; one that is gone stands for the sessions that ran in it. What cannot be read
    is named in the result, and the rest is still imported.
    """
    result = HistoryImport()
    read_again(repo)
    known = repo.journal.all(_IMPORTED, str)
    sources = _sources_among(files, result) if files else _sources_in_stores(repo, known, result)
    due = _due(sources, known)
    result.unchanged = len(sources) - len(due)
    if not due:
        return result
    exports, branch = past_exports(repo), repo.branch()
    reads = _read_all(repo, due, progress)
    while batch := list(islice(reads, _SAVED_TOGETHER)):
        with repo.journal.transaction():
            for read in batch:
                # A file that merely lay in a given folder need not be a transcript.
                if read.problem and not (sources[read.source] and transcripts.is_foreign(read.source)):
                    result.problems.append(read.problem)  # no stamp is saved, so it is tried again
                else:
                    digest = read.on(read.host_branch or branch)
                    _save(repo, read, digest and exports.applied_to(digest), result)
    if result.imported:
        note_late_history(repo)
        result.warnings = late_history(repo, repo.view().library)
    return result


def has_unread_history(repo: Repository) -> bool:
    """Whether this clone has no sessions, and the hosts have stored some that no import has looked at."""
    if repo.journal.digests(latest=1):
        return False
    found = transcripts.discover(repo.worktrees()).found
    return bool(_due((each.source for each in found), repo.journal.all(_IMPORTED, str)))


def _due(sources: Iterable[str], known: Mapping[str, str]) -> list[str]:
    return [each for each in sources if _stamp(transcripts.stamp(each) or "") != known.get(storable(each))]


def _sources_in_stores(repo: Repository, imported: Container[str], result: HistoryImport) -> dict[str, bool]:
    known = repo.journal.get(*_ORIGINS, Origins)
    discovery = transcripts.discover(repo.worktrees(), known=known)
    origins = {source: origin for source, origin in discovery.origins.items() if source == storable(source)}
    if origins != (known or {}):
        repo.journal.put(*_ORIGINS, origins)
    result.problems += discovery.problems
    result.missing_stores = discovery.missing
    removed = sessions_in_removed(repo, discovery, imported)
    result.removed_folders = removed.doubtful
    return dict.fromkeys([*(found.source for found in discovery.found), *removed.sources], False)


def _sources_among(files: Sequence[Path | str], result: HistoryImport) -> dict[str, bool]:
    sources: dict[str, bool] = {}
    named = [Path(os.path.abspath(file)) for file in files]
    gone = [path for path in named if not os.path.exists(path)]
    ran_there = transcripts.discover(gone).found if gone else ()
    for given in named:
        if inside := [found.source for found in ran_there if Path(found.folder).is_relative_to(given)]:
            sources |= dict.fromkeys(inside, False)
            continue
        optional = given.is_dir()
        for file in _files_in(given, result) if optional else [given]:
            try:
                for source in transcripts.sources_in(file):
                    sources[source] = optional and sources.get(source, True)
            except RematchError as error:
                if not optional or transcripts.is_named_after_a_host(file):
                    result.problems.append(str(error))
    return sources


def _files_in(folder: Path, result: HistoryImport) -> list[Path]:
    def note(error: OSError) -> None:
        result.problems.append(f"cannot list {error.filename}: {error.strerror}")

    files = (Path(inner, name) for inner, _, names in os.walk(folder, onerror=note) for name in names)
    return sorted(file for file in files if file.name.endswith(_SUFFIXES) and os.path.isfile(file))


def _read_all(repo: Repository, due: Sequence[str], progress: Progress | None) -> Iterator[Read]:
    if progress:
        progress(0, len(due))
    for done, each in enumerate(read_digests(repo, due), 1):
        if progress:
            progress(done, len(due))
        yield each


def _stamp(of_transcript: str) -> str:
    """Add the digest format to a stamp, so that a newer reader tries an ignored transcript again."""
    return f"{of_transcript} {FORMAT}"


def _save(repo: Repository, read: Read, digest: Digest | None, result: HistoryImport) -> None:
    source = storable(read.source)
    if read.skipped:
        result.skipped_lines[source] = len(read.skipped)
    if digest is None:
        result.ignored += 1
    elif _adds_nothing(repo, digest):
        result.unchanged += 1
    else:
        repo.journal.add_digest(digest, history=True)
        result.imported += 1
        result.hosts[digest.host] += 1
        result.redirects += sum(said.kind is not None for said in digest.inputs)
    repo.journal.put(_IMPORTED, source, _stamp(read.stamp))


def _adds_nothing(repo: Repository, digest: Digest) -> bool:
    known = repo.journal.digest(digest.session)
    if known and repo.journal.is_history(known.session):
        return (known.format, known.events) >= (digest.format, digest.events)
    return known is not None
