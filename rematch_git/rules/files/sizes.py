"""What each rule file costs, and which hosts load it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS
from rematch_git.rules.files.blocks import sections_in
from rematch_git.rules.files.finding import RULE_FILE_KINDS
from rematch_git.rules.files.loading import Loaded
from rematch_git.rules.files.project import Project
from rematch_git.rules.files.source import RuleSource, paths_ruled
from rematch_git.rules.files.trees import Tree
from rematch_git.rules.rule import Rulebook, RuleFile, tokens_in
from rematch_git.rules.tasks import holds_tasks

_RULE_FOLDERS = (".agents", ".claude", ".cursor", ".github", ".omp")


def describe_files(
    sources: Sequence[RuleSource], project: Project, tree: Tree, loaded: Mapping[str, Loaded]
) -> Iterator[RuleFile]:
    """The size of each source that is a text file. `loaded` says what each host loads of the tree."""
    known = {tree.target(name) for name in tree.names}
    known |= {name for each in loaded.values() for name in (*each.files, *each.skipped)}
    pulled_in: dict[str, dict[str, None]] = {}
    for each in loaded.values():
        for name, load in each.files.items():
            pulled_in.setdefault(load.included_by, {})[name] = None
    for source in sources:
        inside = project.relative(source.path)
        real = (tree.target(inside) if inside else None) or ""
        loads = {host: each.files[real] for host, each in loaded.items() if real in each.files}
        # If the user names some other file, we take their word that all agents are given it.
        is_named = not real or (real not in known and source.included_by is None and not source.is_page)
        with suppress(RematchError):  # it is a database, or an included picture
            whole = project.document(source.path).whole
            paths = min((load.paths for load in loads.values()), default=None)
            paths = paths_ruled(source.path, project) if paths is None else paths
            sizes = {host: load.size for host, load in loads.items() if not load.paths}
            if is_named and not paths:
                sizes = dict.fromkeys(HOSTS, len(whole.encode(errors="replace")))
            yield RuleFile(
                source.name,
                tokens_in(whole),
                sections_in(whole),
                HOSTS if is_named else tuple(loads),
                paths,
                included=bool(source.included_by),
                is_named=is_named,
                is_page=source.is_page,
                start_bytes=tuple(sizes.items()),
                cuts=tuple(
                    (host, load.text.count("\n") + 1)
                    for host, load in loads.items()
                    if real in loaded[host].skipped
                ),
                includes=tuple(pulled_in.get(real, ())) if real else (),
            )


def places_read(project: Project, book: Rulebook) -> list[str]:
    """The paths that a cache of the rulebook must watch.

    They are the files that were read, and the folders in which a rule file that Git ignores could appear.
    """
    files = [project.top / file.source for file in book.files]
    others = [project.top / n for n in project.files if holds_tasks(n) or n.endswith(".gitignore")]
    folders = [
        Path(project.top, name, inner) for name in _RULE_FOLDERS for inner in ("", "rules", "instructions")
    ]
    omp_rules = [source.path for source in RULE_FILE_KINDS["omp-rules"](project)]
    parents = {project.top, *(file.parent for file in files)}
    return list(map(str, [*files, *parents, *folders, *omp_rules, *others]))
