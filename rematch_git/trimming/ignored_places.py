"""The places that Git ignores. Text that is moved there reaches no teammate."""

import os
from collections.abc import Iterable

from rematch_git.output.spans import Code, Text
from rematch_git.store import working_tree
from rematch_git.store.repository import Repository

SCOPED_RULES = ".claude/rules/"
# The usual places for moved text, each with a file that could be there.
_USUAL = {
    SCOPED_RULES: ".claude/rules/topic.md",
    ".claude/skills/": ".claude/skills/topic/SKILL.md",
    "docs/": "docs/topic.md",
    "*/CLAUDE.md": "folder/CLAUDE.md",
    "*/AGENTS.md": "folder/AGENTS.md",
}
# Searching all of an ignored folder would be slow, since it may hold installed packages.
_NEAR_THE_TOP = ("*.md", "*/*.md", "skills/*/SKILL.md")
_MOST_PAGES = 500


def ignored_places(repo: Repository) -> dict[str, str]:
    """The usual places that Git ignores here, each with the line that says so."""
    lines = ignoring_lines(repo, _USUAL.values())
    return {place: lines[name] for place, name in _USUAL.items() if name in lines}


def ignoring_lines(repo: Repository, names: Iterable[str]) -> dict[str, str]:
    """For each of the files that Git ignores, the line that says so, such as `.gitignore:5`."""
    found = working_tree.ignored_by(repo.git, names)
    return {
        name: f"{os.path.basename(file) if os.path.isabs(file) else file}:{line}"
        for name, (file, line) in found.items()
    }


def ignored_pages(repo: Repository) -> list[str]:
    """The ignored Markdown files to which someone may have moved text, the newest first."""
    pages = []
    for name in working_tree.ignored_files_and_folders(repo.git):
        if name.endswith("/"):
            pages += [page for pattern in _NEAR_THE_TOP for page in (repo.top / name).glob(pattern)]
        elif name.endswith(".md"):
            pages.append(repo.top / name)
    newest = sorted(filter(os.path.isfile, pages), key=os.path.getmtime, reverse=True)
    return [page.relative_to(repo.top).as_posix() for page in newest[:_MOST_PAGES]]


def ignored_line(name: str, line: str) -> Text:
    return (Code(name), " is ignored by ", Code(line), ".")
