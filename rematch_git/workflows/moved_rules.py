"""Finds the rules that once stood in a rule file, and now stand in a skill or on a linked page."""

from collections.abc import Iterable

from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.rule import Rule
from rematch_git.store.file_history import FileHistory
from rematch_git.store.git import GitError
from rematch_git.store.repository import Repository

_MOST_VERSIONS = 200  # of the rule files, the latest
_TELLING_WORDS = 4  # a shorter line could stand in any page


def rules_moved_to_pages(repo: Repository, layout: Layout) -> list[Rule]:
    """Such a rule has a line that an earlier version of a rule file had, and that none has now."""
    pages = {page for host in layout.hosts for page in layout.pages(host)} - {*layout.rule_files}
    if not pages:
        return []
    left = _lines_of(_earlier_texts(repo, layout))
    left -= _lines_of(layout.document(name).whole for name in layout.rule_files)
    moved = []
    for page in sorted(pages) if left else ():
        lines = layout.document(page).whole.split("\n")
        if numbers := {number for number, line in enumerate(lines, 1) if _bare(line) in left}:
            rules = layout.rules_of(page)
            moved += [rule for rule in rules if numbers.intersection(range(rule.line, rule.last_line + 1))]
    return moved


def _earlier_texts(repo: Repository, layout: Layout) -> list[str]:
    history = FileHistory(repo.location, layout.files.revision, may_fetch=False)
    versions = history.versions({AGENTS_MD, CLAUDE_MD, *layout.rule_files})[-_MOST_VERSIONS:]
    blobs = {blob for version in versions for blob in version.blobs.values()}
    try:
        contents = history.small_blobs(sorted(blobs)).values() if blobs else ()
    except GitError:  # a partial clone lacks them, which the audit says
        return []
    return [content.decode("utf-8-sig", "replace") for content in contents]


def _lines_of(texts: Iterable[str]) -> set[str]:
    lines = map(_bare, {line for text in texts for line in text.splitlines()})
    # A language that is written without spaces has long words.
    return {line for line in lines if len(line.split()) >= _TELLING_WORDS or not line.isascii()}


def _bare(line: str) -> str:
    return line.strip().lstrip("-*+ ")
