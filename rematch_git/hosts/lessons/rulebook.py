"""A project's rule files as one rulebook, with the hosts that load each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rematch_git.core.errors import RematchError
from rematch_git.core.predicate import matching_paths
from rematch_git.core.rulebook.rules import Rule, Rulebook, RuleFile, rule_id, tokens_in
from rematch_git.core.rulebook.tasks import holds_tasks
from rematch_git.hosts import HOSTS, all_hosts
from rematch_git.hosts.host import Host
from rematch_git.hosts.lessons import rule_files
from rematch_git.hosts.lessons.blocks import sections_in
from rematch_git.hosts.lessons.documents import read_document
from rematch_git.hosts.lessons.lesson import Project, Store
from rematch_git.hosts.lessons.sources import KINDS, RULE_KINDS, Harvest

_RULE_FOLDERS = (".agents", ".claude", ".cursor", ".github", ".omp")


def read_rulebook(project: Project, found: Harvest) -> Rulebook:
    """It has a rule for each of the harvest's lessons, in their order."""
    rules: dict[str, Rule] = {}
    for store, lesson in found.lessons:
        line = lesson.line or 1
        rule = lesson.rule or Rule(lesson.text, line, line, tokens=tokens_in(lesson.text), paths=lesson.paths)
        name = rule_id(rule.text, rules)
        rules[name] = replace(rule, source=store.name, id=name)
    standard = [store for kind in RULE_KINDS for store in KINDS[kind](project)]
    loads = {host.name: dict(_loaded_by(host, standard, project)) for host in all_hosts()}
    known = {project.real(store.path) for store in standard if project.relative(store.path)}
    files = []
    for store in found.stores:
        real = project.real(store.path)
        scopes = {host: loaded[real] for host, loaded in loads.items() if real in loaded}
        # Of any other file that the user names, we take their word that agents are given it.
        hosts = tuple(scopes) if scopes or real in known else HOSTS
        with suppress(RematchError):  # a database, or an included picture
            whole = project.document(store.path).whole
            paths = min(scopes.values(), default=rule_files.paths_ruled(store.path, project))
            files.append(RuleFile(store.name, tokens_in(whole), sections_in(whole), hosts, paths))
    return Rulebook(tuple(rules.values()), tuple(files), tuple(found.problems), tuple(found.notes))


def places_read(project: Project, book: Rulebook) -> list[str]:
    """The files that an audit rests on, and the folders in which an ignored rule file could appear."""
    files = [project.top / file.source for file in book.files]
    others = [name for name in project.files if holds_tasks(name) or name.endswith(".gitignore")]
    folders = [
        Path(project.top, name, inner) for name in _RULE_FOLDERS for inner in ("", "rules", "instructions")
    ]
    personal = [
        host.setup.settings_folder() / name
        for host in all_hosts()
        for name in (host.instructions.PERSONAL, "rules")
    ]
    loose = [store.path for store in KINDS["omp-rules"](project)]
    parents = {project.top, *(file.parent for file in files)}
    return list(
        map(str, [*files, *parents, *folders, *personal, *loose, *(project.top / name for name in others)])
    )


def personal_files() -> Iterator[RuleFile]:
    """The user's own rule files, which each host loads in every project."""
    for host in all_hosts():
        with suppress(RematchError):
            if text := read_document(host.setup.settings_folder() / host.instructions.PERSONAL).whole:
                name = f"your own {host.instructions.PERSONAL}"
                yield RuleFile(name, tokens_in(text), hosts=(host.name,))


def _loaded_by(
    host: Host, stores: list[Store], project: Project
) -> Iterator[tuple[Path | None, tuple[str, ...]]]:
    """Each file with the globs for which it is loaded; those for all work come last."""
    by_folder: dict[str, dict[str, Store]] = {}
    for store in stores:
        folder = rule_files.folder_ruled(store.name)
        by_folder.setdefault(folder, {})[store.name.removeprefix(f"{folder}/")] = store
    for folder in sorted(by_folder, reverse=True):
        present = by_folder[folder]
        for name in matching_paths(
            tuple(f"/{glob}" for glob in host.instructions.rule_files([*present])), present
        ):
            with suppress(RematchError, OSError):
                store, paths = present[name], rule_files.paths_ruled(present[name].path, project)
                pulled = rule_files.included(store, project, []) if host.instructions.FOLLOWS_INCLUDES else []
                yield from ((project.real(file.path), paths) for file in (store, *pulled))
