"""AGENTS.md, CLAUDE.md, rule files and SKILL.md folders."""

import posixpath
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from wcmatch import glob

from rematch_git.core.delivery import MARKER_START, trials_in
from rematch_git.core.errors import RematchError
from rematch_git.hosts.exports import NAME_PREFIX
from rematch_git.hosts.lessons import ttsr
from rematch_git.hosts.lessons.blocks import includes_in
from rematch_git.hosts.lessons.documents import Document, read_document
from rematch_git.hosts.lessons.lesson import Lesson, Project, Store
from rematch_git.hosts.lessons.markdown import rules_in

TEXT_SUFFIXES = ("", ".md", ".mdc", ".markdown", ".txt")
_BY_PLACE = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
_MOST_HOPS = 5
_FIXTURE = re.compile(
    r"(?i)(?:^|/)(?:[\w.-]*fixtures?_*|test[_-]?data|node_modules|vendor|third[_-]party|"
    r"(?:[\w.]+[_-])?templates?)/"
    r"|(?:^(?:example|sample|demo)|(?:^|/)(?:examples|samples|demos|evals|_*tests?_*))/"
    r"(?!(?:e2e|unit|integration)/$)."
)
_EVERY_FILE = ("*", "**", "**/*")
_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB


def stores_matching(project: Project, *patterns: str) -> list[Store]:
    """The files at the top, even those that Git ignores, and those that Git lists in the folders below."""
    ends = (".md", ".mdc", "rules")
    named = [file for file in project.files if file.endswith(ends)]
    found = set(glob.globfilter(named, [f"**/{pattern}" for pattern in patterns], flags=_FLAGS))
    if not project.revision:
        found |= {Path(file).as_posix() for file in glob.glob(patterns, root_dir=project.top, flags=_FLAGS)}
        found |= {f"{file.removesuffix('.md')}.local.md" for file in found if file.endswith("/CLAUDE.md")}
    files = [project.top / file for file in sorted(found, key=lambda file: (file.count("/"), file))]
    return [store_at(file, project) for file in files if project.real(file)]


def is_fixture(name: str) -> bool:
    """`tests/AGENTS.md` is about the tests. One further down is something that they work on."""
    return bool(_FIXTURE.search(f"{folder_ruled(name)}/"))


def store_at(path: Path, project: Project, name: str | None = None) -> Store:
    relative = project.relative(path)
    if path.name == "SKILL.md":
        return Store(name or relative or f"skill {path.parent.name}", path, partial(read_skill, path))
    read = partial(_read, project, path, path)
    return Store(name or relative or path.name, path, read)


def included(store: Store, project: Project, notes: list[str]) -> list[Store]:
    """The files that `@path` pulls into a store, as far as the agents follow them. They apply where it does.

    A repository could name any file of the user's in this way, so only its own files are read.
    """
    found: dict[Path, Store] = {}
    latest = [store.path] if store.path.suffix == ".md" and store.path.name != "SKILL.md" else []
    for _ in range(_MOST_HOPS):
        named = [(file, name) for file in latest for name in includes_in(project.document(file).body)]
        latest = []
        for file, name in named:
            real = None if name.startswith("~") else project.real(file.parent / name)
            relative = real and project.relative(real)
            if not real or not relative or relative.startswith(".git/"):
                if name.endswith(".md"):
                    where = project.relative(file) or file.name
                    notes.append(f"{where} pulls in {name}, which is not in this repository and is not read.")
            elif real not in found and real != project.real(store.path):
                is_prose = real.suffix.lower() in TEXT_SUFFIXES[1:]
                found[real] = Store(
                    relative, real, partial(_read, project, real, store.path) if is_prose else list
                )
                latest += [real] * is_prose
    return list(found.values())


def paths_ruled(path: Path, project: Project) -> tuple[str, ...]:
    return _globs(project.document(path), folder_ruled(project.relative(path)))


def _read(project: Project, path: Path, loaded_with: Path) -> list[Lesson]:
    return _lessons_in(project.document(path), path, paths_ruled(loaded_with, project))


def read_rules(path: Path) -> list[Lesson]:
    document = read_document(path)
    return _lessons_in(document, path, _globs(document, ""))


def _lessons_in(document: Document, path: Path, globs: tuple[str, ...]) -> list[Lesson]:
    if document.fields.get("enabled") is False or _is_exported(path, document):
        return []
    if ttsr.watches(document):
        return [ttsr.lesson_of(document, path.stem, globs)]
    rules = (replace(rule, paths=globs) for rule in rules_in(document.body) if MARKER_START not in rule.text)
    return list(map(Lesson.of, rules))


def read_skill(path: Path) -> list[Lesson]:
    document = read_document(path)
    if _is_exported(path.parent, document):
        return []
    if not (description := document.text("description")):
        raise RematchError(f"{path} has no `description` in its front matter; a skill needs one")
    name = document.text("name") or path.parent.name
    beside = sorted(file for file in path.parent.rglob("[!.]*") if file.is_file() and file != path)
    scripts = [file for file in beside if file.parent.name == "scripts" and not file.is_symlink()]
    script = read_document(scripts[0]).body if len(scripts) == 1 else None
    left = [file.relative_to(path.parent).as_posix() for file in beside if not (script and file in scripts)]
    notes = (f"{len(left)} of its files stay behind, such as {left[0]}",) if left else ()
    procedure = document.body.strip() or None
    return [Lesson(description, name=name, procedure=procedure, script=script, notes=notes).fitted()]


def _is_exported(path: Path, document: Document) -> bool:
    return path.name.startswith(NAME_PREFIX) and bool(trials_in(document.body, "exported"))


def folder_ruled(relative: str | None) -> str:
    """web/AGENTS.md and web/.cursor/rules/a.mdc both apply to web. docs/style.md applies everywhere."""
    folder, hidden, _ = f"/{relative or ''}".partition("/.")
    if hidden:
        return folder.lstrip("/")
    by_place = posixpath.basename(folder) in _BY_PLACE
    return posixpath.dirname(folder).lstrip("/") if by_place else ""


def _globs(document: Document, folder: str) -> tuple[str, ...]:
    listed = (
        () if document.fields.get("alwaysApply") is True else document.listed("globs", "paths", "applyTo")
    )
    wanted = [pattern for pattern in listed if not pattern.startswith("!")]
    if any(pattern in _EVERY_FILE for pattern in wanted):
        wanted = []
    left_out = [f"!{_inside(folder, pattern[1:])}" for pattern in listed if pattern.startswith("!")]
    return (*(_inside(folder, pattern) for pattern in wanted or ["**"] * bool(folder or left_out)), *left_out)


def _inside(folder: str, pattern: str) -> str:
    if not folder:
        return pattern
    below = pattern if "/" in pattern else f"**/{pattern}"
    return f"{glob.escape(folder, unix=True)}/{below}".replace("/**/**", "/**")
