"""One rule file: the files to which it applies, the files that it pulls in, and its rules."""

import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path

from wcmatch import glob

from rematch_git.base.errors import RematchError
from rematch_git.hosts.exports import NAME_PREFIX
from rematch_git.rules.files import ttsr
from rematch_git.rules.files.blocks import includes_in
from rematch_git.rules.files.documents import MarkdownFile
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.files.project import Project
from rematch_git.rules.rule import Rule
from rematch_git.sessions.delivery import MARKER_START, trials_in

MARKDOWN_SUFFIXES = (".md", ".mdc", ".markdown", ".txt")
# These files apply to the folder in which they lie.
_BY_PLACE = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_MOST_HOPS = 6  # from one included file to the next
_EVERY_FILE = ("*", "**", "**/*")


@dataclass(frozen=True, slots=True)
class RuleSource:
    """A file to read rules from. `importing` extends it for stores that are not rule files."""

    name: str  # is shown to users and committed, so it never holds a path outside the repository
    path: Path
    included_by: Path | None = None  # the rule file that pulls it in with `@path`
    note: str = ""  # a message about anything in it that was left out on purpose
    is_page: bool = field(default=False, kw_only=True)  # an agent has it only once it opens it

    @classmethod
    def at(cls, path: Path, project: Project) -> "RuleSource":
        return cls(project.relative(path) or path.name, path)

    def rules(self, project: Project) -> list[Rule]:
        """Read the file. The rules have no `source` or `id` yet. Raises RematchError."""
        if self.included_by and self.path.suffix.lower() not in MARKDOWN_SUFFIXES:
            return []  # included code or data costs tokens, but holds no rules
        document = project.document(self.path)
        if document.fields.get("enabled") is False or is_exported(self.path, document):
            return []
        paths = paths_ruled(self.included_by or self.path, project)
        if ttsr.is_ttsr(document):
            return [ttsr.rule_of(document, paths)]
        rules = rules_in(document.body)
        return [replace(rule, paths=paths) for rule in rules if MARKER_START not in rule.text]

    def included(self, project: Project, notes: list[str]) -> list["RuleSource"]:
        """The files that this one pulls in with `@path`, as deep as agents follow them.

        A repository could name any file of the user's in this way, so only its own files are returned.
        Each other Markdown file adds a message to `notes`.
        """
        found: dict[Path, RuleSource] = {}
        latest = [self.path] if self.path.suffix == ".md" and self.path.name != "SKILL.md" else []
        for _ in range(_MOST_HOPS):
            named = [(file, name) for file in latest for name in _includes_of(file, project)]
            latest = []
            for file, name in named:
                real = None if name.startswith("~") else project.real(file.parent / name)
                relative = real and project.relative(real)
                if not real or not relative or relative.startswith(".git/"):
                    if name.endswith(".md"):
                        where = project.relative(file) or file.name
                        notes.append(
                            f"{where} pulls in {name}, which is not in this repository and is not read."
                        )
                elif real not in found and real != project.real(self.path):
                    found[real] = RuleSource(relative, real, included_by=self.path)
                    if real.suffix.lower() in MARKDOWN_SUFFIXES:
                        latest.append(real)
        return list(found.values())


def _includes_of(path: Path, project: Project) -> list[str]:
    """A file that cannot be read hides only its own includes. Reading its rules reports the fault."""
    try:
        return list(includes_in(project.document(path).body))
    except (RematchError, OSError):
        return []


def is_exported(path: Path, document: MarkdownFile) -> bool:
    """Whether `rematch export` wrote this file, or this skill's folder."""
    return path.name.startswith(NAME_PREFIX) and bool(trials_in(document.body, "exported"))


def folder_ruled(relative: str | None) -> str:
    """The folder to which a rule file applies, or "" for the whole repository.

    web/AGENTS.md and web/.cursor/rules/a.mdc both apply to web. docs/style.md applies everywhere.
    """
    folder, hidden, _ = f"/{relative or ''}".partition("/.")
    if hidden:
        return folder.lstrip("/")
    by_place = posixpath.basename(folder) in _BY_PLACE
    return posixpath.dirname(folder).lstrip("/") if by_place else ""


def paths_ruled(path: Path, project: Project) -> tuple[str, ...]:
    """Globs for the files to which a rule file applies, from its folder and its front matter.

    There are none if it applies to all work.
    """
    folder = folder_ruled(project.relative(path))
    return globs_ruled(project.document(path), folder, ("globs", "paths", "applyTo"))


def globs_ruled(document: MarkdownFile, folder: str, fields: tuple[str, ...]) -> tuple[str, ...]:
    """`fields` are those of the front matter that hold globs."""
    always = document.fields.get("alwaysApply") is True
    listed = () if always else document.listed(*fields)
    wanted = [pattern for pattern in listed if not pattern.startswith("!")]
    left_out = [f"!{_inside(folder, pattern[1:])}" for pattern in listed if pattern.startswith("!")]
    if not wanted or any(pattern in _EVERY_FILE for pattern in wanted):
        wanted = ["**"] if folder or left_out else []
    return (*(_inside(folder, pattern) for pattern in wanted), *left_out)


def _inside(folder: str, pattern: str) -> str:
    if not folder:
        return pattern
    below = pattern if "/" in pattern else f"**/{pattern}"
    return f"{glob.escape(folder, unix=True)}/{below}".replace("/**/**", "/**")
