"""Finds the rule files of a repository: the usual ones, or those that the user names."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from wcmatch import glob

from rematch_git.base.errors import RematchError
from rematch_git.hosts.omp.setup import settings_folder
from rematch_git.hosts.opencode import instructions as opencode
from rematch_git.rules.files.host_text import settings_in
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import RuleSource, folder_ruled
from rematch_git.rules.files.trees import ProjectTree

MOST_PER_SOURCE = 1_000  # rules or lessons
_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB
_FIXTURE = re.compile(
    r"(?i)(?:^|/)(?:[\w.-]*fixtures?_*|test[_-]?data|node_modules|vendor|third[_-]party|"
    r"(?:[\w.]+[_-])?templates?)/"
    r"|(?:^(?:example|sample|demo)|(?:^|/)(?:examples|samples|demos|evals|_*tests?_*))/"
    r"(?!(?:e2e|unit|integration)/$)."
)

ONLY_COUNTED = ("GEMINI.md", ".gemini/GEMINI.md", ".agent/AGENTS.md")

Item = TypeVar("Item")
AnySource = TypeVar("AnySource", bound=RuleSource)
Finder = Callable[[Project], Sequence[RuleSource]]


@dataclass(frozen=True, slots=True)
class Lookup:
    """Says what the names that a user types stand for."""

    kinds: Mapping[str, Finder]  # names such as `claude-md`; these are searched when the user gives none
    # Finds the sources for any other name, from the folder in which it was typed. It raises RematchError
    # if it finds none, and adds to the list of problems if it finds only some.
    other: Callable[[str, Project, Path, list[str]], Sequence[RuleSource]]


def files_matching(project: Project, *patterns: str) -> list[Path]:
    """The matching files at the top, even those that Git ignores, and those that Git lists further down."""
    # Matching globs is slow, so only the files that hold the first word of one are tried.
    starts = tuple({re.split(r"[{*?\[]", pattern)[0] for pattern in patterns})
    named = [file for file in project.markdown_files if any(start in file for start in starts)]
    found = set(glob.globfilter(named, [f"**/{pattern}" for pattern in patterns], flags=_FLAGS))
    if not project.revision:
        found |= {Path(file).as_posix() for file in glob.glob(patterns, root_dir=project.top, flags=_FLAGS)}
        found |= {f"{file.removesuffix('.md')}.local.md" for file in found if file.endswith("/CLAUDE.md")}
    files = [project.top / file for file in sorted(found, key=lambda file: (file.count("/"), file))]
    return list(filter(project.real, files))


def _matching(*patterns: str) -> Finder:
    return lambda project: [RuleSource.at(file, project) for file in files_matching(project, *patterns)]


def _omp_rules(project: Project) -> list[RuleSource]:
    personal = sorted((settings_folder() / "rules").glob("*.md*"))
    return [
        *_matching(".omp/RULES.md", ".{omp,agents}/rules/*.{md,mdc}")(project),
        *(RuleSource(f"omp rule {file.stem}", file) for file in personal),
    ]


def _agents_files(project: Project) -> list[RuleSource]:
    usual = _matching("AGENTS{,.override}.md", ".{omp,agents}/AGENTS.md")(project)
    return [*usual, *_misspelt(project, "AGENTS.md"), *_named_by_opencode(project)]


def _claude_files(project: Project) -> list[RuleSource]:
    usual = _matching("CLAUDE{,.local}.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md")(project)
    return [*usual, *_misspelt(project, "CLAUDE.md", ".claude/CLAUDE.md")]


def _misspelt(project: Project, *names: str) -> list[RuleSource]:
    """Such as claude.md. Further down, a file of that name is more likely a page of documentation."""
    lowered = [name.lower() for name in names]
    found = (file for file in project.markdown_files if file.lower() in lowered and file not in names)
    return [RuleSource(file, project.top / file) for file in found if project.real(project.top / file)]


def _named_by_opencode(project: Project) -> list[RuleSource]:
    rules, tree = opencode.LOADING, ProjectTree(project, ())
    patterns = rules.added(settings_in((name, tree.content(name)) for name in rules.project_settings))
    patterns = [posixpath.normpath(pattern) for pattern in patterns]
    found = glob.globfilter(project.markdown_files, patterns, flags=_FLAGS) if patterns else []
    return [RuleSource(file, project.top / file) for file in found if project.real(project.top / file)]


RULE_FILE_KINDS: Mapping[str, Finder] = {
    "agents-md": _agents_files,
    "claude-md": _claude_files,
    "cursor": _matching(".cursorrules", ".cursor/rules/**/*.{mdc,md}"),
    "copilot": _matching(".github/copilot-instructions.md", ".github/instructions/**/*.md"),
    "omp-rules": _omp_rules,
}
# Takes any name that is no kind for the path of a rule file.
RULE_FILES = Lookup(RULE_FILE_KINDS, lambda name, project, cwd, _: [RuleSource.at(cwd / name, project)])


def usual_rule_files(project: Project) -> list[RuleSource]:
    """The files of every kind, without those that they pull in."""
    return [source for find in RULE_FILE_KINDS.values() for source in find(project)]


def tree_of(project: Project) -> ProjectTree:
    """The project's rule files, also those of which rematch only counts the cost."""
    names = (project.relative(source.path) for source in usual_rule_files(project))
    others = (name for name in ONLY_COUNTED if project.real(project.top / name))
    return ProjectTree(project, [*dict.fromkeys([*filter(None, names), *others])])


def is_fixture(name: str) -> bool:
    """Whether a rule file is an example or test data.

    `tests/AGENTS.md` holds rules for the tests, but one further down is probably something that they read.
    """
    return bool(_FIXTURE.search(f"{folder_ruled(name)}/"))


@dataclass(slots=True)
class SourceSearch:
    """Finds and reads sources. A source that fails adds a message, and does not stop the others."""

    project: Project
    problems: list[str] = field(default_factory=list)  # a message for each source that could not be read
    notes: list[str] = field(default_factory=list)  # messages about files that were left out on purpose
    unread: dict[str, str] = field(default_factory=dict)  # by name, the message of each that `read` failed on

    def find(self, names: Sequence[str], cwd: Path, lookup: Lookup) -> list[RuleSource]:
        """The sources of these names, or else of all kinds, and the files that they pull in, each once."""
        sources: dict[Path, RuleSource] = {}
        fixtures = []
        for name in names or lookup.kinds:
            with noting(self.problems, name):
                kind = lookup.kinds.get(name)
                found = kind(self.project) if kind else lookup.other(name, self.project, cwd, self.problems)
                if names and not found:
                    raise RematchError(f"{name}: found no such store for this repository; give its path")
                for source in found:
                    if kind and is_fixture(source.name):
                        fixtures.append(source.name)
                        continue
                    # CLAUDE.md is often a link to AGENTS.md. The file then goes by its real name.
                    real = self.project.real(source.path) or source.path
                    if real not in sources or self.project.relative(real) == source.name:
                        sources[real] = source
        if fixtures:
            others = f" and {len(fixtures) - 1} more" if fixtures[1:] else ""
            self.notes.append(
                f"Left out as examples or test data: {fixtures[0]}{others}; name one to read it."
            )
        for source in list(sources.values()):
            for other in source.included(self.project, self.notes):
                sources.setdefault(other.path, other)
        return list(sources.values())

    def read(
        self, sources: Sequence[AnySource], reader: Callable[[AnySource], list[Item]]
    ) -> list[tuple[AnySource, list[Item]]]:
        """Each source that can be read, with what `reader` makes of it."""
        found = []
        for source in sources:
            problems: list[str] = []
            with noting(problems, str(source.path)):
                if len(items := reader(source)) > MOST_PER_SOURCE:
                    raise RematchError(
                        f"{source.path} holds more than {MOST_PER_SOURCE:,} lessons or rules; split it"
                    )
                found.append((source, items))
                if source.note:
                    self.notes.append(source.note)
            self.problems += problems
            self.unread |= {source.name: problems[0]} if problems else {}
        return found


@contextmanager
def noting(problems: list[str], name: str) -> Iterator[None]:
    """Turn an error in reading `name` into a message in `problems`."""
    try:
        yield
    except RematchError as error:
        problems.append(str(error))
    except OSError as error:
        problems.append(f"cannot read {error.filename or name} ({error.strerror}); fix that and try again")
