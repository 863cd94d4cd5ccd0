"""Questions about the files that are checked out."""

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
