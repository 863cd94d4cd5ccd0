"""Importing past sessions, for `rematch import --history` and `rematch init`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rematch_git.cli.output import print_json, say, warn
from rematch_git.cli.progress import progress_bar
from rematch_git.output.numbers import counted
from rematch_git.store.repository import Repository
from rematch_git.workflows.history_import import HistoryImport, import_history

_FILES_NAMED = 3


def run_history_import(repo: Repository, as_json: bool, files: Sequence[Path | str] = ()) -> None:
    """It exits with 1 only when something that the user named could not be read."""
    result = _imported(repo, files)
    if as_json:
        print_json(result)
    else:
        _print(result, "there" if files else "for this repository")
    if files and result.problems:
        sys.exit(1)


def read_history_at_init(repo: Repository, wanted: bool | None, as_json: bool) -> list[str]:
    """Read past sessions, unless this clone's user has declined. Returns a line that says what was read.

    `wanted` is None when the user gave neither flag. Then nothing is printed if nothing new was found.
    """
    if wanted is not None:
        repo.settings.set("history", None if wanted else "false")
    if repo.settings.get("history") == "false":
        return []
    result = _imported(repo)
    read = [next(_summary(result, ""))] if result.imported else []
    if as_json:
        return read
    if wanted or result.removed_folders:
        _print(result, "for this repository")
    elif read:
        _warn_of_skipped_lines(result)
        say(f"{read[0]} Their text stays in this clone.")
        for line in result.warnings:
            warn(line)
    return read


def _imported(repo: Repository, files: Sequence[Path | str] = ()) -> HistoryImport:
    with progress_bar("Reading past sessions") as progress:
        result = import_history(repo, progress, files)
    for problem in result.problems:
        warn(problem)
    return result


def _print(result: HistoryImport, where: str) -> None:
    _warn_of_skipped_lines(result)
    say(*_summary(result, where))
    for line in result.warnings:
        warn(line)


def _warn_of_skipped_lines(result: HistoryImport) -> None:
    for source, lines in list(result.skipped_lines.items())[:_FILES_NAMED]:
        warn(f"{source}: {counted(lines, 'part')} skipped; run `rematch trace` on that file to see which")
    if (more := len(result.skipped_lines) - _FILES_NAMED) > 0:
        warn(f"and parts of {counted(more, 'more transcript')}; --json lists them")


def _summary(result: HistoryImport, where: str) -> Iterator[str]:
    if result.imported:
        hosts = ", ".join(f"{host} {count:,}" for host, count in result.hosts.most_common())
        sessions, corrections = (
            counted(result.imported, "past session"),
            counted(result.redirects, "correction"),
        )
        yield f"Imported {sessions} ({hosts}), with {corrections}."
    elif result.unchanged or not result.problems:
        yield f"No {'new' if result.unchanged else 'past'} sessions were found {where}."
    if result.unchanged:
        yield f"Unchanged since they were last read: {counted(result.unchanged, 'file')}."
    if result.ignored:
        files = counted(result.ignored, "file")
        yield f"Left out: {files} in which no person spoke, such as a subagent's."
    if result.removed_folders:
        yield (
            "rematch left out the sessions that ran in these deleted folders, because they may belong "
            "to another repository."
        )
        for folder, count in result.removed_folders.items():
            yield f"  {folder} ({count:,})"
        yield "If these were its worktrees, name them: `rematch import --history FOLDER...`."
    if not result.imported:  # few people have every agent, so the places matter only when nothing came
        for host, place in result.missing_stores.items():
            yield f"rematch found no sessions of {host} at {place}."
    elif result.missing_stores:
        yield f"rematch found no stored sessions of {', '.join(result.missing_stores)}."
    if result.imported:
        yield (
            "Past sessions are used for comparison, and their text stays in this clone. "
            "Only new sessions count towards keeping or retiring an entry."
        )
