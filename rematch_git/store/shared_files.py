"""Which of the checked-out files are meant for the team."""

from rematch_git.store import working_tree
from rematch_git.store.git import Git

_PERSONAL = (".local.md", "AGENTS.override.md")


def shared_files(git: Git) -> set[str]:
    """The tracked files, and new ones that are neither ignored nor personal.

    A file such as CLAUDE.local.md is personal even if nobody has told Git to ignore it.
    """
    listed = {name for name in working_tree.files(git) if not name.endswith(_PERSONAL)}
    return listed | working_tree.tracked_files(git)
