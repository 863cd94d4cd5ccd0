"""Finds past sessions that ran in a worktree which has since been removed, and which Git no longer lists."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import transcripts
from rematch_git.hosts.transcripts import Discovery
from rematch_git.sessions.digest import storable
from rematch_git.store.committing.held_files import working_branches
from rematch_git.store.repository import Repository

_BRANCH = "source-branch"  # the journal's record of the branch that a transcript names
# Many repositories have these, so they say nothing of where a session belongs.
_COMMON_BRANCHES = {"main", "master", "trunk", "dev", "develop", "development", "staging", "next", "release"}


@dataclass(slots=True)
class Removed:
    sources: list[str] = field(default_factory=list)  # of sessions that ran in a worktree of this clone
    # By folder, the sessions that may or may not be ours.
    doubtful: dict[str, int] = field(default_factory=dict)


def sessions_in_removed(repo: Repository, discovery: Discovery, imported: Container[str]) -> Removed:
    """Find the sessions of removed worktrees.

    A folder counts if it was near the clone and used one of its branches.
    """
    removed = Removed()
    if not discovery.vanished:
        return removed
    common = Path(repo.location.common)
    clone = common.parent if common.name.startswith(".") else common.with_suffix("")
    branches = working_branches(repo.git) - _COMMON_BRANCHES
    names = {name for branch in branches for name in (branch.rpartition("/")[2], branch.replace("/", "-"))}
    near = [
        folder
        for folder in map(Path, discovery.vanished)
        if _is_named_after(clone, folder) or folder.parent == clone.parent or folder.name in names
    ]
    sources: dict[str, list[str]] = defaultdict(list)
    for found in transcripts.discover(near, known=discovery.origins).found if near else ():
        sources[found.folder].append(found.source)
    for name, in_folder in sorted(sources.items()):
        # A worktree's branch may get its final name only after the first session.
        sampled = (_branch_of(repo, source) for source in (in_folder[0], in_folder[-1]))
        if any(source in imported for source in in_folder) or not branches.isdisjoint(sampled):
            removed.sources += in_folder
        elif _is_named_after(clone, Path(name)):
            removed.doubtful[name] = len(in_folder)
    return removed


def _is_named_after(clone: Path, folder: Path) -> bool:
    """Whether the folder is named after the clone, as `../shop-footer` and `~/workspaces/shop/lima` are after
    `shop`.
    """
    own_parts = (part.name for part in (folder, *folder.parents) if not clone.is_relative_to(part))
    return re.search(rf"(?<![^\W_]){re.escape(clone.name)}(?![^\W_])", "/".join(own_parts)) is not None


def _branch_of(repo: Repository, source: str) -> str:
    """Return the branch that a transcript names.

    It is cached, since a session in a removed folder cannot change.
    """
    branch = repo.journal.get(_BRANCH, storable(source), str)
    if branch is None:
        try:
            branch = storable(transcripts.read(source).branch or "")
        except RematchError:
            return ""
        repo.journal.put(_BRANCH, storable(source), branch)
    return branch
