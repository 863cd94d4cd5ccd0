"""The repository's rule files, now or at a revision."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rematch_git.core.errors import RematchError
from rematch_git.core.rulebook.rules import Rule, Rulebook
from rematch_git.core.rulebook.stale import Present, missing_paths, missing_scripts
from rematch_git.core.rulebook.tasks import Tasks
from rematch_git.hosts.lessons.lesson import Project
from rematch_git.hosts.lessons.rule_files import is_fixture
from rematch_git.hosts.lessons.rulebook import read_rulebook
from rematch_git.hosts.lessons.sources import KINDS, RULE_KINDS, harvest
from rematch_git.store.file_history import FileHistory
from rematch_git.store.repository import Repository
from rematch_git.workflows.importing import project_of


class RuleFiles:
    """Without a `revision`, those of the working tree. `sources` are as for an import."""

    def __init__(
        self,
        repo: Repository,
        revision: str | None = None,
        sources: Sequence[str] = (),
        cwd: Path | None = None,
    ) -> None:
        self._repo = repo
        if revision:
            past = FileHistory(repo.location).at(revision)
            self.project = Project(repo.top.resolve(), past.names, revision=past)
        else:
            self.project = project_of(repo)
        found = harvest(self.project, sources, cwd or self.project.top, RULE_KINDS)
        self.book: Rulebook = read_rulebook(self.project, found)
        self.lessons = {rule.id: pair[1] for rule, pair in zip(self.book.rules, found.lessons, strict=True)}

    @cached_property
    def tasks(self) -> Tasks:
        return Tasks.read(self.project.files, self._text)

    @cached_property
    def present(self) -> Present:
        return Present(self.project.files, self.tasks)

    def stale(self) -> dict[str, tuple[str, ...]]:
        """By rule id, the paths and scripts that it names and that are gone."""
        present = self.present
        paths = {rule.id: list(missing_paths(rule, present)) for rule in self.book.rules}
        # What Git ignores is built or copied into place, and so is missing from any fresh clone.
        ignored = self._repo.git.ignored(
            {form for found in paths.values() for path in found for form in (path, f"{path.rstrip('/')}/")}
        )

        def gone(rule: Rule) -> tuple[str, ...]:
            unignored = [path for path in paths[rule.id] if not ignored & {path, f"{path}/"}]
            return tuple(dict.fromkeys([*unignored, *missing_scripts(rule, present)]))

        return {rule.id: found for rule in self.book.rules if (found := gone(rule))}

    def _text(self, name: str) -> str:
        with suppress(RematchError):
            return self.project.document(self.project.top / name).whole
        return ""


def rule_file_names(repo: Repository) -> list[str]:
    """Without reading them."""
    project = project_of(repo)
    stores = (store for kind in RULE_KINDS for store in KINDS[kind](project))
    return [store.name for store in stores if store.path.stat().st_size and not is_fixture(store.name)]
