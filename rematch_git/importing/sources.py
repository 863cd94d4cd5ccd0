"""Every kind of source that `rematch import` knows, and reading those that the user asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.importing import omp_databases, omp_stores, skills
from rematch_git.importing.lesson import Lesson, Store
from rematch_git.importing.rule_files import lessons_in_rule_file
from rematch_git.rules.files.finding import RULE_FILE_KINDS, Finder, Lookup, SourceSearch, noting
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import MARKDOWN_SUFFIXES, RuleSource

_OMP_KINDS: Mapping[str, Finder] = {
    "omp-rules": RULE_FILE_KINDS["omp-rules"],
    "omp-skills": omp_stores.managed_skills,
    "omp-memory": omp_stores.memory,
    "sharpshooter": omp_stores.sharpshooter,
    "mnemopi": omp_stores.mnemopi,
    "autoresearch": omp_stores.autoresearch,
}
KINDS: Mapping[str, Finder] = {
    **{kind: find for kind, find in RULE_FILE_KINDS.items() if kind not in _OMP_KINDS},
    "skills": skills.project_skills,
    **_OMP_KINDS,
}


@dataclass(frozen=True, slots=True)
class Harvest:
    lessons: list[tuple[Store, Lesson]]
    problems: list[str]  # a message for each store that could not be read
    notes: list[str]  # messages about files and lessons that were left out on purpose


def harvest(project: Project, names: Sequence[str], cwd: Path) -> Harvest:
    """Read the sources of these names (see `ALL_SOURCES`), or else those of all `KINDS`."""
    search = SourceSearch(project)
    sources = search.find(names, cwd, ALL_SOURCES)
    read = search.read([_as_store(source, project) for source in sources], lambda store: store.read())
    lessons = [(store, lesson) for store, found in read for lesson in found]
    return Harvest(lessons, search.problems, search.notes)


def _other_sources(name: str, project: Project, cwd: Path, problems: list[str]) -> Sequence[RuleSource]:
    if name == "hindsight":  # it is on a network, so it is read only when it is named
        return _hindsight(project)
    if name == "omp":
        sources: list[RuleSource] = []
        for kind, find in _OMP_KINDS.items():
            with noting(problems, kind):
                sources += find(project)
        return sources
    path = cwd / Path(name).expanduser()
    if path.is_dir():
        return [_source_at(file, project) for file in _files_in(path, project)]
    if not path.is_file():
        raise RematchError(f"{name} is neither a file nor one of: {', '.join([*KINDS, 'omp', 'hindsight'])}")
    return [_source_at(path, project)]


# A name is one of `KINDS`, `omp`, `hindsight`, or the path of a file or folder.
ALL_SOURCES = Lookup(KINDS, _other_sources)


def _as_store(source: RuleSource, project: Project) -> Store:
    if isinstance(source, Store):
        return source
    return Store(source.name, source.path, read=partial(lessons_in_rule_file, source, project))


def _hindsight(project: Project) -> list[Store]:
    try:
        from rematch_git.importing import hindsight
    except ModuleNotFoundError as error:
        raise RematchError(
            "hindsight: its client is missing; install rematch again with the extra, `rematch-git[hindsight]`"
        ) from error
    return hindsight.stores(project)


def _files_in(folder: Path, project: Project) -> list[Path]:
    """The files of a folder that may hold lessons. Of a skill's folder, that is only SKILL.md.

    Where Git lists files in the folder, only those are read, which leaves out .git and node_modules.
    """
    inside = folder.resolve()
    listed = [file for name in project.files if (file := project.tops[0] / name).is_relative_to(inside)]
    files = sorted(
        file
        for file in listed or folder.rglob("*")
        if file.suffix in (".md", ".mdc", ".db") and file.is_file()
    )
    skill_folders = {file.parent for file in files if file.name == "SKILL.md"}
    return [file for file in files if file.name == "SKILL.md" or skill_folders.isdisjoint(file.parents)]


def _source_at(path: Path, project: Project) -> RuleSource:
    name = project.relative(path) or path.name
    if omp_databases.is_database(path):
        # autoresearch names its file after the project's absolute path, which must not be committed.
        return Store("omp database", path, read=partial(omp_databases.read_database, path))
    if path.name == "learned.md":
        return Store(name, path, read=partial(omp_stores.read_memory, path))
    if path.name == "SKILL.md":
        return skills.skill_at(path, project.relative(path))
    if path.suffix.lower() not in ("", *MARKDOWN_SUFFIXES):
        hint = "transcripts go to `rematch import --history`" if path.suffix == ".jsonl" else "give Markdown"
        return Store(
            name, path, read=partial(_refuse, f"{path} is not in a format that rematch can import; {hint}")
        )
    return RuleSource(name, path)


def _refuse(message: str) -> list[Lesson]:
    raise RematchError(message)
