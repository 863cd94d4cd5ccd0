"""One version of a project's rule files, and the way by which each host gets each rule."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal
from urllib.parse import unquote

from rematch_git.hosts import host_named
from rematch_git.rules.files.documents import MarkdownFile
from rematch_git.rules.files.finding import is_fixture
from rematch_git.rules.files.host_text import host_text
from rematch_git.rules.files.loading import Loaded, loaded_by
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.files.source import MARKDOWN_SUFFIXES
from rematch_git.rules.files.trees import EditedTree
from rematch_git.rules.rule import Rule, rule_id
from rematch_git.sessions.predicate import common_start, matching_paths

WayKind = Literal["start", "paths", "skill", "link", "never"]
BEST_FIRST: tuple[WayKind, ...] = ("start", "paths", "skill", "link", "never")

# A project that has one of these files is written for that host.
_OWN_FILES = {
    "claude-code": ("CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/"),
    "codex": ("AGENTS.md",),
    "copilot": (".github/copilot-instructions.md", ".github/instructions/"),
    "omp": (".omp/",),
}
_SKILL = re.compile(r"(\.\w+)/skills/[^/]+/SKILL\.md")
_ENDING = r"\.(?:md[cx]?|markdown|txt)\b"
_PAGE = re.compile(rf"(?<![\w./%+-])[\w./%+-]+{_ENDING}")
_QUOTED_PAGE = re.compile(rf"[`<\"]([^`<>\"\n]+{_ENDING})[`>\"]")  # its name may have spaces
_MOST_LINKS = 2  # from a file that the host loads to a page


def is_skill(name: str) -> bool:
    return bool(_SKILL.fullmatch(name))


@dataclass(frozen=True, slots=True)
class Way:
    """How a host gets some text."""

    kind: WayKind
    paths: tuple[str, ...] = ()  # the globs that bring it in
    detail: str = ""  # a skill's description, the line that points to a page, or why it never arrives

    @property
    def is_automatic(self) -> bool:
        return self.kind in ("start", "paths")

    @property
    def rank(self) -> int:
        return BEST_FIRST.index(self.kind)


class Layout:
    """It holds only what Git would give to a teammate. `edits` are laid over the files."""

    def __init__(self, files: RuleFiles, edits: Mapping[str, bytes] | None = None) -> None:
        self.files, self._edits = files, edits or {}
        self.shared = {
            name for name in (*files.project.files, *self._edits) if not name.endswith("CLAUDE.local.md")
        }
        sources = dict.fromkeys([*files.tree.names, *(file.source for file in files.book.files)])
        self.unshared = [name for name in sources if name not in self.shared]
        self.tree = EditedTree(files.tree, {**dict.fromkeys(self.unshared), **self._edits})
        self.loaded = cache(self._load)
        self.rules_of = cache(self._read)
        self.lines_of = cache(lambda name: self.document(name).whole.split("\n"))
        self.pages = cache(self._pages)
        self.pointers = cache(self._all_pointers)
        self._leaves_the_repository = cache(self._leaves)
        self.matches = cache(self._matches)

    @cached_property
    def rule_files(self) -> list[str]:
        real = (name for name in self.tree.names if self.tree.target(name) == name and not is_fixture(name))
        names = [*(file.source for file in self.files.book.files), *real]
        return [name for name in dict.fromkeys(names) if name in self.shared]

    @cached_property
    def hosts(self) -> list[str]:
        """The hosts for which the project has files."""
        return [
            host for host, own in _OWN_FILES.items() if any(name.startswith(own) for name in self.tree.names)
        ]

    def document(self, name: str) -> MarkdownFile:
        tree = self.tree if name in self.shared else self.files.tree
        return host_text(tree.content(name)).document

    def way(self, host: str, name: str, line: int = 1) -> Way:
        """How the host gets that line of the file."""
        if name not in self.shared or self._leaves_the_repository(name):
            return Way("never", detail="Git does not share that file with the team")
        loaded, real = self.loaded(host), self.tree.target(name) or name
        load, skip = loaded.files.get(real), loaded.skipped.get(real)
        title = host_named(host).title
        if load and skip and line > load.text.count("\n"):
            return Way("never", detail=f"{title} cuts the rule files off after {skip.detail} bytes")
        if load and (not load.paths or self.matches(load.paths)):
            return Way("paths" if load.paths else "start", load.paths)
        if way := self.pages(host).get(real):
            return way
        if load:
            return Way("never", load.paths, f"no file matches {', '.join(load.paths)}")
        if is_skill(name):
            why = "it has no description, only a person may call it, or it is in another host's folder"
            return Way("never", detail=f"{title} does not offer that skill to the model ({why})")
        return Way("never", detail=f"{title} does not load that file, and nothing that it loads points to it")

    def _matches(self, globs: tuple[str, ...]) -> tuple[str, ...]:
        """Each nested rule file has its own globs, so trying every path would take files times paths."""
        start, names = common_start(globs), self._in_order
        first, end = bisect_left(names, start), bisect_left(names, f"{start}\U0010ffff")
        return matching_paths(globs, names[first:end])

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.shared)

    def _leaves(self, name: str) -> bool:
        """Whether it is a link to a file outside the repository."""
        project = self.files.project
        real = project.real(project.tops[0] / name)
        return real is not None and project.relative(real) is None

    def _load(self, host: str) -> Loaded:
        return loaded_by(host_named(host), self.tree)

    @cached_property
    def _in_the_book(self) -> dict[str, list[Rule]]:
        rules: dict[str, list[Rule]] = {file.source: [] for file in self.files.book.files}
        for rule in self.files.book.rules:
            rules.setdefault(rule.source, []).append(rule)
        return rules

    def _read(self, name: str) -> list[Rule]:
        if name in self._in_the_book and name not in self._edits:
            return self._in_the_book[name]
        if not name.lower().endswith((*MARKDOWN_SUFFIXES, ".mdx")):
            return []
        rules = rules_in(self.document(name).body)
        return [replace(rule, source=name, id=rule_id(rule.text)) for rule in rules]

    def _pages(self, host: str) -> dict[str, Way]:
        """The skills and linked pages, which the agent has to open by itself."""
        found = dict(self._skills(host))
        for page, lines in self.pointers(host).items():
            found.setdefault(page, Way("link", detail=lines[0]))
        return found

    def _all_pointers(self, host: str) -> dict[str, list[str]]:
        """For each page, the lines that lead the host to it. Those that it loads by itself come first."""
        found: dict[str, list[str]] = {}
        skills = dict(self._skills(host))
        loads = self.loaded(host).files.items()
        texts = {name: load.text for name, load in loads if not load.paths or self.matches(load.paths)}
        for _ in range(_MOST_LINKS):
            for name, text in texts.items():
                for page, line in dict.fromkeys(self._pointers(name, text)):
                    found.setdefault(page, []).append(line)
            texts = {name: self._stripped(name) for name in (*skills, *found) if name not in texts}
        return found

    def within_reach(self, host: str) -> set[str]:
        """All that pointers lead to, however many it takes. A skill that a person must call leads on too."""
        reached = {*self.pages(host), *self.loaded(host).files}
        waiting = [*self.pages(host), *filter(is_skill, self.shared)]
        while waiting:
            name = waiting.pop()
            named = {page for page, _ in self._pointers(name, self._stripped(name))} - reached
            reached |= named
            waiting += named
        return reached

    def _stripped(self, name: str) -> str:
        return host_text(self.tree.content(name)).stripped

    def _skills(self, host: str) -> Iterator[tuple[str, Way]]:
        folders = host_named(host).instructions.LOADING.skill_folders
        for name in sorted(name for name in self.shared if name.endswith("/SKILL.md")):
            place = _SKILL.fullmatch(name)
            if place and place[1] in folders and (real := self.tree.target(name)):
                skill = self.document(name)
                if skill.text("description") and skill.fields.get("disable-model-invocation") is not True:
                    yield real, Way("skill", detail=skill.text("description"))

    def _pointers(self, name: str, text: str) -> Iterator[tuple[str, str]]:
        """Each page that the text names, with the paragraph or list item that names it."""
        for part in re.split(r"\n(?=\s*(?:\n|[-*+|#]|\d+\. ))", text):
            for mention in (*_QUOTED_PAGE.findall(part), *_PAGE.findall(part)):
                for folder in (posixpath.dirname(name), ""):
                    page = posixpath.normpath(posixpath.join(folder, unquote(mention).lstrip("/")))
                    if page in self.shared and (real := self.tree.target(page)) and real != name:
                        yield real, " ".join(part.split()).lstrip("-*+ ")
                        break
