"""Importing past sessions, for `rematch import --history` and `rematch init`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rematch_git.cli.output import plural, print_json, say, warn
from rematch_git.cli.progress import progress_bar
from rematch_git.store.repository import Repository
from rematch_git.workflows.history import HistoryImport, import_history

_FILES_NAMED = 3


def run_history_import(repo: Repository, as_json: bool, files: Sequence[Path | str] = ()) -> None:
    """It exits with 1 only when something that the user named could not be read."""
    with progress_bar("Reading past sessions") as progress:
        result = import_history(repo, progress, files)
    for problem in result.problems:
        warn(problem)
    if as_json:
        print_json(result)
    else:
        _warn_of_skipped_lines(result)
        say(*_summary(result, "there" if files else "for this repository"))
        for line in result.warnings:
            warn(line)
    if files and result.problems:
        sys.exit(1)


def _warn_of_skipped_lines(result: HistoryImport) -> None:
    for source, lines in list(result.skipped_lines.items())[:_FILES_NAMED]:
        warn(f"{source}: {plural(lines, 'part')} skipped; `rematch trace` on it says which")
    if (more := len(result.skipped_lines) - _FILES_NAMED) > 0:
        warn(f"and parts of {plural(more, 'more transcript')}; --json lists them")


def _summary(result: HistoryImport, where: str) -> Iterator[str]:
    if result.imported:
        hosts = ", ".join(f"{host} {count:,}" for host, count in result.hosts.most_common())
        sessions, redirects = plural(result.imported, "past session"), plural(result.redirects, "redirect")
        yield f"Imported {sessions} ({hosts}), with {redirects}."
    elif result.unchanged or not result.problems:
        yield f"No {'new' if result.unchanged else 'past'} sessions were found {where}."
    if result.unchanged:
        yield f"Unchanged since they were last read: {plural(result.unchanged, 'file')}."
    if result.ignored:
        files = plural(result.ignored, "file")
        yield f"Left out: {files} in which no person spoke, such as a subagent's."
    if result.removed_folders:
        yield "Left out, as they may belong to another repository: the sessions in folders that are gone."
        for folder, count in result.removed_folders.items():
            yield f"  {folder} ({count:,})"
        yield "If these were its worktrees, name them: `rematch import --history FOLDER...`."
    if not result.imported:  # few people have every agent, so the places matter only when nothing came
        for host, place in result.missing_stores.items():
            yield f"No store of {host} at {place}."
    elif result.missing_stores:
        yield f"No sessions are stored here by {', '.join(result.missing_stores)}."
    if result.imported:
        yield "History moves no counter. `rematch report` and `rematch audit` show what it says."
