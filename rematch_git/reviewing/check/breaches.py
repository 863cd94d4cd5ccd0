"""Notices about lines that a pull request adds, and that break a tracked rule about the content of files."""

from collections.abc import Iterator
from itertools import islice

from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store.line_changes import changes_between
from rematch_git.store.repository import Repository
from rematch_git.store.view import View

_MOST_PER_RULE = 10
_QUOTED = 100  # characters


def findings(repo: Repository, start: str | None, view: View, revision: str | None) -> Iterator[CheckFinding]:
    """`view` has the entries of the revision, or else of the working tree."""
    from rematch_git.workflows.content_in_git import ContentInGit, is_about_content
    from rematch_git.workflows.in_place import locate_in, rule_files_for, tracked

    in_use = [trial.entry for trial in tracked(view.library) if trial.entry.in_scope(repo.branch())]
    entries = [entry for entry in in_use if entry.expect and is_about_content(entry.expect)]
    if not (entries and start and (changes := changes_between(repo.git, start, revision))):
        return
    files = rule_files_for(repo, in_use, revision)
    places = locate_in(files, in_use)
    content = ContentInGit(repo, (file.source for file in files.book.files))
    for entry in entries:
        if not entry.expect or places[entry.id].state != "held":
            continue
        rule = f'the rule at {places[entry.id].place} ("{plain_line(redact(entry.text), _QUOTED)}")'
        remedy = f"change it, or correct the expectation with `rematch edit {entry.id}`"
        breaches = content.breaches(entry.expect, entry.trigger.paths, changes)
        for path, line in islice(breaches, _MOST_PER_RULE):
            cause = f"this change seems to break {rule}"
            yield CheckFinding(Level.NOTICE, FindingKind.ADDED_BREACH, path, line, cause, remedy)
