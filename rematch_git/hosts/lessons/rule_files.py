"""AGENTS.md, CLAUDE.md, rule files and SKILL.md folders."""

import posixpath
from dataclasses import replace
from functools import partial
from pathlib import Path

from wcmatch import glob

from rematch_git.core.delivery import MARKER_START, trials_in
from rematch_git.core.errors import RematchError
from rematch_git.hosts.exports import NAME_PREFIX
from rematch_git.hosts.lessons import ttsr
from rematch_git.hosts.lessons.documents import Document, read_document
from rematch_git.hosts.lessons.lesson import Lesson, Project, Store
from rematch_git.hosts.lessons.markdown import rules_in

_EVERY_FILE = ("*", "**", "**/*")
_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB


def stores_matching(project: Project, *patterns: str) -> list[Store]:
    """The files at the top, even those that Git ignores, and those that Git lists in the folders below."""
    at_top = [Path(file).as_posix() for file in glob.glob(patterns, root_dir=project.top, flags=_FLAGS)]
    below = glob.globfilter(project.files, [f"**/{pattern}" for pattern in patterns], flags=_FLAGS)
    files = [project.top / file for file in sorted({*at_top, *below}, key=lambda f: (f.count("/"), f))]
    return [store_at(file, project) for file in files if file.is_file()]


def store_at(path: Path, project: Project, name: str | None = None) -> Store:
    relative = project.relative(path)
    if path.name == "SKILL.md":
        return Store(name or relative or f"skill {path.parent.name}", path, partial(read_skill, path))
    return Store(name or relative or path.name, path, partial(read_rules, path, _folder_ruled(relative)))


def read_rules(path: Path, folder: str = "") -> list[Lesson]:
    """`folder` is the part of the repository to which the file applies."""
    document = read_document(path)
    if document.fields.get("enabled") is False or _is_exported(path, document):
        return []
    globs = _globs(document, folder)
    if ttsr.watches(document):
        return [ttsr.lesson_of(document, path.stem, globs)]
    return [replace(rule, paths=globs) for rule in rules_in(document.body) if MARKER_START not in rule.text]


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


def _folder_ruled(relative: str | None) -> str:
    """web/AGENTS.md and web/.cursor/rules/a.mdc both apply to web. docs/style.md applies everywhere."""
    folder, hidden, _ = f"/{relative or ''}".partition("/.")
    if hidden:
        return folder.lstrip("/")
    by_place = posixpath.basename(folder) in ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
    return posixpath.dirname(folder).lstrip("/") if by_place else ""


def _globs(document: Document, folder: str) -> tuple[str, ...]:
    globs = document.listed("globs", "paths", "applyTo")
    if document.fields.get("alwaysApply") is True or any(pattern in _EVERY_FILE for pattern in globs):
        globs = ()
    if not folder:
        return globs
    inside = (pattern if "/" in pattern else f"**/{pattern}" for pattern in globs or ("**",))
    return tuple(f"{glob.escape(folder, unix=True)}/{pattern}".replace("/**/**", "/**") for pattern in inside)
