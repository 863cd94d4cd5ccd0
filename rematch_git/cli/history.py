"""Importing past sessions, for `rematch import --history` and `rematch init`."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rematch_git.cli.output import plural, print_json, say, warn
from rematch_git.store.repository import Repository
from rematch_git.workflows.history import HistoryImport, Progress, import_history

_REDRAW_SECONDS = 0.1
_FILES_NAMED = 3


def run_history_import(repo: Repository, as_json: bool, files: Sequence[Path | str] = ()) -> None:
    """It exits with 1 only when something that the user named could not be read."""
    with _progress_bar() as progress:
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


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
    # It has no thread to redraw it, because the readers may be forked from this process.
    with progress.Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Reading past sessions", total=None)
        drawn = 0.0

        def show(done: int, due: int) -> None:
            nonlocal drawn
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                bar.update(task, completed=done, total=due, refresh=True)
                drawn = time.monotonic()

        bar.refresh()
        yield show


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
        yield f"Left out: {files} without a conversation of a person's, such as a subagent's own."
    if result.removed_folders:
        yield "Left out, as they may belong to another repository: the sessions in folders that are gone."
        for folder, count in result.removed_folders.items():
            yield f"  {folder} ({count:,})"
        yield "If these were its worktrees, name them: `rematch import --history FOLDER...`."
    for host, place in result.missing_stores.items():
        yield f"No store of {host} at {place}."
    if result.imported:
        yield "History moves no counter. `rematch report` and `rematch audit` show what it says."
