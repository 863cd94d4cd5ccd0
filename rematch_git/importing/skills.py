"""Skills: folders with a SKILL.md. Each is one lesson, with a procedure and perhaps a script."""

from functools import partial
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.importing.lesson import Lesson, Store
from rematch_git.rules.files.documents import read_document
from rematch_git.rules.files.finding import files_matching
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import is_exported

_USUAL_PLACES = ".{agents,claude,codex,cursor,github,omp,opencode,pi}/skills/*/SKILL.md"


def project_skills(project: Project) -> list[Store]:
    return [skill_at(file, project.relative(file)) for file in files_matching(project, _USUAL_PLACES)]


def skill_at(path: Path, name: str | None) -> Store:
    return Store(name or f"skill {path.parent.name}", path, read=partial(_read, path))


def _read(path: Path) -> list[Lesson]:
    document = read_document(path)
    if is_exported(path.parent, document):
        return []
    if not (description := document.text("description")):
        raise RematchError(f"{path} has no `description` in its front matter; a skill needs one")
    name = document.text("name") or path.parent.name
    beside = sorted(file for file in path.parent.rglob("[!.]*") if file.is_file() and file != path)
    scripts = [file for file in beside if file.parent.name == "scripts" and not file.is_symlink()]
    script = read_document(scripts[0]).body if len(scripts) == 1 else None
    left = [file.relative_to(path.parent).as_posix() for file in beside if not (script and file in scripts)]
    notes = (f"{len(left)} of its files are not imported, such as {left[0]}",) if left else ()
    procedure = document.body.strip() or None
    return [Lesson(description, name=name, procedure=procedure, script=script, notes=notes).fitted()]
