"""Reads a repository's rule files, now or at a revision. This is the way into the package."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import all_hosts
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.files.finding import (
    RULE_FILES,
    Lookup,
    SourceSearch,
    is_fixture,
    tree_of,
    usual_rule_files,
)
from rematch_git.rules.files.loading import loaded_by
from rematch_git.rules.files.project import Project, project_of
from rematch_git.rules.files.sizes import describe_files
from rematch_git.rules.files.source import RuleSource
from rematch_git.rules.files.trees import Tree
from rematch_git.rules.removed.search import StaleSearch
from rematch_git.rules.rule import Rule, Rulebook, UnreadFile, rule_id
from rematch_git.rules.tasks import Tasks
from rematch_git.store.file_history import FileHistory, PastFiles
from rematch_git.store.repository import Repository


class RuleFiles:
    """The rule files of a `revision`, or else of the working tree. `book` holds their rules.

    By default these are the usual files. `sources` names others in their place, which `lookup` finds.
    With `is_wanted`, only those of the usual files are read whose names it accepts. `pages` are read as well:
    skills and linked pages, which an agent has only once it opens them. `like` is a revision with
    mostly the same files, which saves time.
    """

    def __init__(
        self,
        repo: Repository,
        revision: str | None = None,
        sources: Sequence[str] = (),
        cwd: Path | None = None,
        lookup: Lookup = RULE_FILES,
        is_wanted: Callable[[str], bool] | None = None,
        pages: Sequence[str] = (),
        like: "RuleFiles | None" = None,
    ) -> None:
        self._repo = repo
        self.revision = revision
        self._past: PastFiles | None = None
        if revision:
            self._past = past = FileHistory(repo.location).at(revision, like._past if like else None)
            self.project = Project(repo.top.resolve(), past.names, revision=past)
        else:
            self.project = project_of(repo)
        if is_wanted:
            self.project = replace(self.project, is_wanted=is_wanted)
        self.tree = tree_of(self.project)
        if self._past:
            self._past.read_ahead(name for name in self.tree.names if not is_fixture(name))
        self.book = _read_rulebook(self.project, self.tree, sources, cwd or self.project.top, lookup, pages)

    @cached_property
    def contents(self) -> ProjectContents:
        return ProjectContents(self.project.files, Tasks.read(self.project.files, self._text))

    def with_page_rules(self, rules: Sequence[Rule]) -> "RuleFiles":
        """The same files, and these rules from skills and linked pages, without the rest of those pages."""
        book, more = self.book, copy(self)
        taken = {rule.id: rule for rule in book.rules}
        for rule in rules:
            name = rule_id(rule.text, taken)
            taken[name] = replace(rule, id=name)
        names = dict.fromkeys(rule.source for rule in rules)
        pages = [RuleSource(name, self.project.top / name, is_page=True) for name in names]
        files = (*book.files, *describe_files(pages, self.project, self.tree, {}))
        more.book = replace(book, rules=tuple(taken.values()), files=files)
        return more

    def with_only(self, rules: Sequence[Rule]) -> "RuleFiles":
        """The same files, and only these of their rules."""
        fewer = copy(self)
        fewer.contents, fewer.book = self.contents, replace(self.book, rules=tuple(rules))
        return fewer

    @property
    def unwanted(self) -> list[str]:
        """The Markdown files that `is_wanted` turned down."""
        wanted = set(self.project.markdown_files)
        return [name for name in self.project.files if name.endswith((".md", ".mdc")) and name not in wanted]

    def plain_texts(self, names: Sequence[str]) -> dict[str, str]:
        """The unparsed text of these files at the revision. Links and unreadable files are left out."""
        texts = {}
        if self._past:
            self._past.read_ahead(names)
            for name in (name for name in names if self._past.target(name) == name):
                with suppress(RematchError):
                    texts[name] = self._past.text(name)
        return texts

    def links_to(self, name: str) -> list[str]:
        """The rule files that are this file, or links to it."""
        return self._links.get(name, [])

    @cached_property
    def _links(self) -> dict[str | None, list[str]]:
        links: dict[str | None, list[str]] = {}
        for name in self.tree.names:
            links.setdefault(self.tree.target(name), []).append(name)
        return links

    def stale(self, since: str | None = None, also: Sequence[Rule] = ()) -> StaleSearch:
        """Look for the names in these rules that are gone. With `since`, only later commits are read.

        The result's `names` has, for each rule's id, each name with its `commit` and `new_name`.
        `also` are more rules to search, from other files.
        """
        return StaleSearch(
            self._repo, (*self.book.rules, *also), self.contents, self._text, self.revision, since
        )

    def _text(self, name: str) -> str:
        with suppress(RematchError):
            return self.project.document(self.project.top / name).whole
        return ""


def rule_file_names(repo: Repository) -> list[str]:
    """The names of the usual rule files that are not empty. It does not read them."""
    sources = usual_rule_files(project_of(repo))
    return [source.name for source in sources if source.path.stat().st_size and not is_fixture(source.name)]


def _read_rulebook(
    project: Project, tree: Tree, names: Sequence[str], cwd: Path, lookup: Lookup, pages: Sequence[str]
) -> Rulebook:
    search = SourceSearch(project)
    sources = search.find(names, cwd, lookup)
    sources += [RuleSource(name, project.top / name, is_page=True) for name in pages]
    read = search.read(sources, lambda source: source.rules(project))
    rules: dict[str, Rule] = {}
    for source, found in read:
        for rule in found:
            name = rule_id(rule.text, rules)
            rules[name] = replace(rule, source=source.name, id=name)
    loaded = {host.name: loaded_by(host, tree) for host in all_hosts()}
    files = describe_files([source for source, _ in read], project, tree, loaded)
    tops = re.compile("|".join(re.escape(f"{top}{os.sep}") for top in (project.top, project.tops[0])))
    unread = tuple(UnreadFile(name, tops.sub("", message)) for name, message in search.unread.items())
    return Rulebook(tuple(rules.values()), tuple(files), tuple(search.problems), tuple(search.notes), unread)
