"""Finds the rules that once stood in a rule file, and now stand in a skill or on a linked page."""

from collections.abc import Iterable

from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.in_place import copies_of_each
from rematch_git.rules.rule import Rule, Rulebook
from rematch_git.sessions.delivery import trials_in
from rematch_git.store.file_history import FileHistory
from rematch_git.store.git import GitError
from rematch_git.store.repository import Repository

_MOST_VERSIONS = 200  # of the rule files, the latest
_TELLING = 20  # bytes; a shorter line could stand in any page


def with_moved_rules(repo: Repository, files: RuleFiles) -> RuleFiles:
    layout = Layout(files)
    moved = rules_moved_to_pages(repo, layout)
    return files.with_page_rules(
        [*moved, *(rule for rule in _tracked_on_pages(repo, layout) if rule not in moved)]
    )


def _tracked_on_pages(repo: Repository, layout: Layout) -> list[Rule]:
    """A clone that lacks Git's history cannot see a rule move, but knows it by the entry that tracks it."""
    entries = [t.entry for t in repo.view().library if t.entry.in_place and not t.status.archived]
    if not entries or not (repo.git.is_partial_clone or FileHistory(repo.location).shallow):
        return []
    missing = [entry for entry, rules in copies_of_each(entries, layout.files.book).items() if not rules]
    pages = {page for host in layout.hosts for page in layout.pages(host)} if missing else set()
    book = Rulebook(
        tuple(rule for page in sorted(pages - {*layout.rule_files}) for rule in layout.rules_of(page))
    )
    return list(dict.fromkeys(rule for rules in copies_of_each(missing, book).values() for rule in rules))


def rules_moved_to_pages(repo: Repository, layout: Layout) -> list[Rule]:
    """An earlier version of a rule file had most of such a rule's lines, and at least one has left since."""
    pages = {page for host in layout.hosts for page in layout.pages(host)} - {*layout.rule_files}
    if not pages:
        return []
    earlier = _lines_of(_earlier_texts(repo, layout))
    present = _lines_of(layout.document(name).whole for name in layout.rule_files)
    left = {line for line in earlier - present if len(line.encode()) >= _TELLING}
    moved = []
    for page in sorted(pages) if left else ():
        lines = list(map(_bare, layout.lines_of(page)))
        if left.isdisjoint(lines) or trials_in(layout.document(page).whole, "exported"):
            continue
        for rule in layout.rules_of(page):
            own = {*lines[rule.line - 1 : rule.last_line]} - {""}
            if own & left and 2 * len(own & earlier) >= len(own):
                moved.append(rule)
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
    return set(map(_bare, {line for text in texts for line in text.splitlines()}))


def _bare(line: str) -> str:
    return line.strip().lstrip("-*+ ")
