"""Which hosts load each rule file, and what that costs them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, all_hosts
from rematch_git.hosts.host import Host
from rematch_git.rules.files.blocks import sections_in
from rematch_git.rules.files.documents import read_document
from rematch_git.rules.files.finding import RULE_FILE_KINDS, usual_rule_files
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import RuleSource, folder_ruled, paths_ruled
from rematch_git.rules.rule import Rulebook, RuleFile, tokens_in
from rematch_git.rules.tasks import holds_tasks
from rematch_git.sessions.predicate import matching_paths

_RULE_FOLDERS = (".agents", ".claude", ".cursor", ".github", ".omp")


def describe_files(sources: Sequence[RuleSource], project: Project) -> Iterator[RuleFile]:
    """The size of each source that is a text file, with the hosts that load it."""
    usual = usual_rule_files(project)
    loads = {host.name: dict(_loaded_by(host, usual, project)) for host in all_hosts()}
    known = {project.real(source.path) for source in usual if project.relative(source.path)}
    for source in sources:
        real = project.real(source.path)
        scopes = {host: loaded[real] for host, loaded in loads.items() if real in loaded}
        # If the user names some other file, we take their word that all agents are given it.
        hosts = tuple(scopes) if scopes or real in known else HOSTS
        with suppress(RematchError):  # it is a database, or an included picture
            whole = project.document(source.path).whole
            paths = min(scopes.values(), default=paths_ruled(source.path, project))
            yield RuleFile(
                source.name, tokens_in(whole), sections_in(whole), hosts, paths, bool(source.included_by)
            )


def personal_files() -> Iterator[RuleFile]:
    """The user's own rule files, which each host loads in every project."""
    for host in all_hosts():
        with suppress(RematchError):
            if text := read_document(host.setup.settings_folder() / host.instructions.PERSONAL).whole:
                name = f"your own {host.instructions.PERSONAL}"
                yield RuleFile(name, tokens_in(text), hosts=(host.name,))


def places_read(project: Project, book: Rulebook) -> list[str]:
    """The paths that a cache of the rulebook must watch.

    They are the files that were read, and the folders in which a rule file that Git ignores could appear.
    """
    files = [project.top / file.source for file in book.files]
    others = [project.top / n for n in project.files if holds_tasks(n) or n.endswith(".gitignore")]
    folders = [
        Path(project.top, name, inner) for name in _RULE_FOLDERS for inner in ("", "rules", "instructions")
    ]
    personal = [
        host.setup.settings_folder() / name
        for host in all_hosts()
        for name in (host.instructions.PERSONAL, "rules")
    ]
    omp_rules = [source.path for source in RULE_FILE_KINDS["omp-rules"](project)]
    parents = {project.top, *(file.parent for file in files)}
    return list(map(str, [*files, *parents, *folders, *personal, *omp_rules, *others]))


def _loaded_by(
    host: Host, sources: list[RuleSource], project: Project
) -> Iterator[tuple[Path | None, tuple[str, ...]]]:
    """Each file that the host loads, with the globs for which it does. Files for all work come last."""
    by_folder: dict[str, dict[str, RuleSource]] = {}
    for source in sources:
        folder = folder_ruled(source.name)
        by_folder.setdefault(folder, {})[source.name.removeprefix(f"{folder}/")] = source
    for folder in sorted(by_folder, reverse=True):
        present = by_folder[folder]
        wanted = tuple(f"/{glob}" for glob in host.instructions.rule_files([*present]))
        for name in matching_paths(wanted, present):
            with suppress(RematchError, OSError):
                source, paths = present[name], paths_ruled(present[name].path, project)
                pulled = source.included(project, []) if host.instructions.FOLLOWS_INCLUDES else []
                yield from ((project.real(file.path), paths) for file in (source, *pulled))
