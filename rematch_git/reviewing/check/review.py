"""The two versions of the repository that a check compares."""

from dataclasses import dataclass
from functools import cached_property

from rematch_git.entries.policy import Policy
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.store import revisions
from rematch_git.store.location import COUNTERS, HISTORY, POLICY, REPLAYS
from rematch_git.store.repository import Repository
from rematch_git.store.snapshots import snapshot
from rematch_git.store.view import View


@dataclass(frozen=True)
class Review:
    repo: Repository
    tree: str  # what is checked
    heads: list[str]  # the commits that it is or builds on
    start: str | None  # the commit that it is compared with
    target: str | None = None  # the branch that it is meant for, which may have moved on
    everything: bool = False  # also judge what `start` already has
    local: bool = False  # the tree is this clone's uncommitted work
    staged: bool = False

    @cached_property
    def new(self) -> View:
        return self.repo.at(self.tree)

    @cached_property
    def old(self) -> View | None:
        return self.repo.at(self.start) if self.start else None

    @cached_property
    def changed(self) -> set[str] | None:
        """Paths that were added, edited or removed; None when there is nothing to compare with."""
        if not self.start or not self.old:
            return None
        folders = (self.old.policy.entries_dir, self.new.policy.entries_dir)
        paths = (POLICY, COUNTERS, HISTORY, REPLAYS, *folders)
        return set(revisions.changed_paths(self.repo.git, self.start, self.tree, *paths))

    @property
    def sidecars_changed(self) -> bool:
        return self.changed is None or any(path.startswith(COUNTERS) for path in self.changed)

    def judges(self, path: str) -> bool:
        return self.everything or self.changed is None or path in self.changed

    def at_field(
        self, level: Level, kind: FindingKind, path: str, field: str, message: str, remedy: str | None = None
    ) -> CheckFinding:
        """Make a finding at the line of a key in a YAML file.

        Without `remedy`, the message must include one.
        """
        from rematch_git.store.formats.yaml_tree import line_of

        data = next((data for _, data in self.new.tree.read(self.new.tree.listing(path))), None)
        line = line_of(data, field) if isinstance(data, bytes) else 1
        if remedy is None:
            return CheckFinding.of(level, kind, path, line, message)
        return CheckFinding(level, kind, path, line, message, remedy)


def uncommitted_tree(repo: Repository, *, staged: bool) -> str:
    """Return a Git tree of the uncommitted rematch files.

    If its policy moves the entries' folder, it is built again.
    """
    usual = Policy().entries_dir
    tree = snapshot(repo.git, [".rematch", usual], staged=staged)
    folder = repo.at(tree).policy.entries_dir
    return tree if folder == usual else snapshot(repo.git, [".rematch", folder], staged=staged)
