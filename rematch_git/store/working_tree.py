"""Questions about the files that are checked out."""

import os
from collections.abc import Iterable

from rematch_git.store.git import Git


def files(git: Git) -> list[str]:
    """List the working tree's files, tracked or not, except those that Git ignores."""
    return git.names("ls-files", "-z", "--cached", "--others", "--exclude-standard")


def tracked_files(git: Git) -> set[str]:
    """The files that are committed or staged."""
    return set(git.names("ls-files", "-z", "--cached"))


def changed_since(git: Git, base: str, end: str | None = None) -> list[str]:
    """The files that differ between `base` and `end`, or else the working tree with its untracked files."""
    changed = git.names("diff", "-z", "--name-only", "--no-renames", base, *filter(None, [end]), "--")
    return changed if end else [*changed, *git.names("ls-files", "-z", "--others", "--exclude-standard")]


def edited_since(git: Git, base: str) -> list[str]:
    """The files of `base` that the working tree has changed or deleted."""
    return git.names("diff", "-z", "--name-only", "--no-renames", "--diff-filter=a", base, "--")


def is_uncommitted(git: Git, path: str) -> bool:
    # Without these options, Git would obey `status.showUntrackedFiles` and skip ignored files.
    return bool(git.names("status", "--porcelain", "-z", "--untracked-files", "--ignored", "--", path))


def listing_of(git: Git) -> bytes:
    """Bytes that change whenever a file that Git does not ignore is added, removed or first tracked."""
    return git.run("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")


def ignored_files_and_folders(git: Git) -> list[str]:
    """The untracked files that Git ignores. A folder, which ends in a slash, stands for all that it holds."""
    return git.names("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def ignored_by(git: Git, paths: Iterable[str]) -> dict[str, tuple[str, int]]:
    """For each of the paths that is ignored, the file and the line that say so."""
    # One at a time, because Git refuses them all if one lies behind a link or in a submodule.
    found = {}
    for path in (path for path in paths if git.ignored([path])):
        asking = git.using(GIT_LITERAL_PATHSPECS="0")
        file, line, *_ = asking.names(
            "check-ignore", "-z", "--verbose", "--no-index", "--stdin", stdin=os.fsencode(path)
        )
        found[path] = file, int(line)
    return found
