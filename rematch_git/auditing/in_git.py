"""Adds to each rule about the content of files what Git says about it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rematch_git.auditing.results import InGit, Result
from rematch_git.store.repository import Repository
from rematch_git.workflows.content_in_git import ContentInGit, is_about_content

_FILES_NAMED = 3


def with_git_figures(repo: Repository, results: Sequence[Result], rule_files: Iterable[str]) -> list[Result]:
    """These figures never decide a finding, since commits mix the work of people and agents."""
    asked = {
        result.id: (result.expectation, result.rule.paths, result.figures.split)
        for result in results
        if result.expectation and result.figures.split and not result.dead_globs
        if is_about_content(result.expectation)
    }
    if not asked:
        return list(results)
    content, found = ContentInGit(repo, rule_files), {}
    commits = content.commits(list(asked.values()))
    for (name, (expectation, paths, _)), sides in zip(asked.items(), commits, strict=True):
        if files := content.files_now(expectation, paths):
            before, since = sides or (None, None)
            found[name] = InGit(
                files.checked, len(files.breaking), files.breaking[:_FILES_NAMED], before, since
            )
    return [replace(result, git=found.get(result.id)) for result in results]
