"""Every kind of source by name, and reading those that the user asks for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from rematch_git.core.errors import RematchError
from rematch_git.hosts.lessons import omp_databases, omp_stores, rule_files
from rematch_git.hosts.lessons.lesson import MOST_LESSONS, Lesson, Project, Store

Finder = Callable[[Project], list[Store]]


def _files(*patterns: str) -> Finder:
    return lambda project: rule_files.stores_matching(project, *patterns)


KINDS: dict[str, Finder] = {
    "agents-md": _files("AGENTS{,.override}.md", ".{omp,agents}/AGENTS.md"),
    "claude-md": _files("CLAUDE{,.local}.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    "cursor": _files(".cursorrules", ".cursor/rules/**/*.{mdc,md}"),
    "copilot": _files(".github/copilot-instructions.md", ".github/instructions/**/*.md"),
    "skills": _files(".{agents,claude,codex,cursor,github,omp,opencode,pi}/skills/*/SKILL.md"),
    "omp-rules": omp_stores.rules,
    "omp-skills": omp_stores.managed_skills,
    "omp-memory": omp_stores.memory,
    "sharpshooter": omp_stores.sharpshooter,
    "mnemopi": omp_stores.mnemopi,
    "autoresearch": omp_stores.autoresearch,
}
RULE_KINDS = ("agents-md", "claude-md", "cursor", "copilot", "omp-rules")
_OMP = ("omp-rules", "omp-skills", "omp-memory", "sharpshooter", "mnemopi", "autoresearch")


@dataclass(slots=True)
class Harvest:
    lessons: list[tuple[Store, Lesson]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one line for each store that could not be read
    notes: list[str] = field(default_factory=list)  # of files that were left out on purpose
    stores: list[Store] = field(default_factory=list)  # those that were read


def harvest(
    project: Project, sources: Sequence[str], cwd: Path, default: Sequence[str] = tuple(KINDS)
) -> Harvest:
    """A source is a kind, `omp`, or a path from `cwd`. A `default` kind may well be missing."""
    result = Harvest()
    stores: dict[Path, Store] = {}
    fixtures = []
    for source in sources or default:
        with _noting(result.problems, source):
            found = _stores(source, project, cwd, result.problems)
            if sources and not found:
                raise RematchError(f"{source}: found no such store for this repository; give its path")
            for store in found:
                if source in KINDS and rule_files.is_fixture(store.name):
                    fixtures.append(store.name)
                else:  # CLAUDE.md is often a link to AGENTS.md.
                    real = project.real(store.path) or store.path
                    if real not in stores or project.relative(real) == store.name:
                        stores[real] = store
    if fixtures:
        others = f" and {len(fixtures) - 1} more" if fixtures[1:] else ""
        result.notes.append(f"Left out as examples or test data: {fixtures[0]}{others}; name one to read it.")
    for store in list(stores.values()):
        with suppress(RematchError, OSError):  # reading the store says what is wrong with it
            for other in rule_files.included(store, project, result.notes):
                stores.setdefault(other.path, other)
    for store in stores.values():
        with _noting(result.problems, str(store.path)):
            if len(lessons := store.read()) > MOST_LESSONS:
                raise RematchError(
                    f"{store.path} holds more than {MOST_LESSONS:,} lessons; import a part of it"
                )
            result.lessons += [(store, lesson) for lesson in lessons]
            result.stores.append(store)
            result.notes += filter(None, [store.note])
    return result


def _stores(source: str, project: Project, cwd: Path, problems: list[str]) -> list[Store]:
    if source in KINDS:
        return KINDS[source](project)
    if source == "hindsight":  # no default kind, and no part of `omp`, as it is the only one on a network
        return _hindsight(project)
    if source == "omp":
        stores = []
        for kind in _OMP:
            with _noting(problems, kind):
                stores += KINDS[kind](project)
        return stores
    path = cwd / Path(source).expanduser()
    if path.is_dir():
        return [_store_at(file, project) for file in _files_in(path, project)]
    if not path.is_file():
        raise RematchError(
            f"{source} is neither a file nor one of: {', '.join([*KINDS, 'omp', 'hindsight'])}"
        )
    return [_store_at(path, project)]


def _hindsight(project: Project) -> list[Store]:
    try:
        from rematch_git.hosts.lessons import hindsight
    except ModuleNotFoundError as error:
        raise RematchError(
            "hindsight: its client is missing; install rematch again with the extra, `rematch-git[hindsight]`"
        ) from error
    return hindsight.stores(project)


def _files_in(folder: Path, project: Project) -> list[Path]:
    """A skill is one lesson, whatever else its folder holds.

    Where Git lists files in the folder, only those are read, which leaves out .git and node_modules.
    """
    inside = folder.resolve()
    listed = [file for name in project.files if (file := project.tops[0] / name).is_relative_to(inside)]
    files = sorted(
        file
        for file in listed or folder.rglob("*")
        if file.suffix in (".md", ".mdc", ".db") and file.is_file()
    )
    skills = {file.parent for file in files if file.name == "SKILL.md"}
    return [file for file in files if file.name == "SKILL.md" or skills.isdisjoint(file.parents)]


def _store_at(path: Path, project: Project) -> Store:
    name = project.relative(path) or path.name
    if omp_databases.is_database(path):
        # autoresearch names its file after the project's absolute path.
        return Store("omp database", path, partial(omp_databases.read_database, path))
    if path.name == "learned.md":
        return Store(name, path, partial(omp_stores.read_memory, path))
    if path.suffix.lower() not in rule_files.TEXT_SUFFIXES:
        hint = "transcripts go to `rematch import --history`" if path.suffix == ".jsonl" else "give Markdown"
        return Store(name, path, partial(_refuse, f"{path} is no store that rematch knows; {hint}"))
    return rule_files.store_at(path, project)


def _refuse(message: str) -> list[Lesson]:
    raise RematchError(message)


@contextmanager
def _noting(problems: list[str], name: str) -> Iterator[None]:
    try:
        yield
    except RematchError as error:
        problems.append(str(error))
    except OSError as error:
        problems.append(f"cannot read {error.filename or name} ({error.strerror}); fix that and try again")
