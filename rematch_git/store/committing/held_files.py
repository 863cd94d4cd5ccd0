"""Finds out which of rematch's files Git already has, so that they need not be committed."""

from collections.abc import Collection

from rematch_git.store.committing import staging
from rematch_git.store.git import Git

_STASHES = 5  # the latest; some people keep hundreds
_USUAL_DEFAULTS = ("main", "master")
# A file on a remote counts only if it is on the default branch. Others may be deleted without a merge.
_OTHER_BRANCHES = ("--branches", *(f"--remotes=*/{name}" for name in ("HEAD", *_USUAL_DEFAULTS)))
_NAMES = ("log", "--ignore-missing", "-z", "--format=", "--name-only", "--no-renames", "--no-show-signature")


def held(git: Git, paths: Collection[str]) -> set[str]:
    """Return the paths that are in HEAD, or that merging another branch would bring."""
    found = set(staging.in_commit(git, staging.head_of(git), paths)) if paths else set()
    if rest := set(paths) - found:
        folders = staging.covering(rest)
        unmerged = (*_OTHER_BRANCHES, "--not", "HEAD")
        added = _search(git, *_NAMES, "--full-history", "--diff-filter=A", *unmerged, "--", *folders)
        found |= rest & set(added)
    return found


def _search(git: Git, *arguments: str) -> list[str]:
    """Git's records. A partial clone gives those that it has without fetching."""
    if git.is_partial_clone:
        return list(filter(None, git.walk(*arguments).split("\0")))
    return git.names(*arguments)


def stashed(git: Git, paths: Collection[str]) -> set[str]:
    """Return the paths that `git stash --all` took, and that `git stash pop` will put back."""
    stashes = (git.ask("rev-list", "--walk-reflogs", "refs/stash") or "").split() if paths else []
    untracked = (git.ask("rev-parse", "--quiet", "--verify", f"{stash}^3") for stash in stashes[:_STASHES])
    return {path for commit in untracked for path in staging.in_commit(git, commit, paths)}


def removed_by_reverts(git: Git, folder: str) -> dict[str, str]:
    """The object id of each file that a revert took out of the folder and that HEAD still lacks."""
    asked = (
        "-z",
        "--format=",
        "--raw",
        "--no-abbrev",
        "--no-renames",
        "--no-show-signature",
        "--diff-filter=D",
    )
    records = _search(git, "log", "--ignore-missing", *asked, "-i", "--grep=revert", "HEAD", "--", folder)
    removed = {path: about.split()[2] for about, path in zip(records[::2], records[1::2], strict=True)}
    present = staging.in_commit(git, "HEAD", removed)
    return {path: object_id for path, object_id in removed.items() if path not in present}


def working_branches(git: Git) -> set[str]:
    """Return the local branches other than the default one."""
    local = _local_branches(git)
    return local - _defaults_among(git, local)


def default_branches(git: Git) -> set[str]:
    return _defaults_among(git, _local_branches(git))


def _local_branches(git: Git) -> set[str]:
    return set(git.text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines())


def _defaults_among(git: Git, local: set[str]) -> set[str]:
    remote = git.text("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD").split()
    guesses = (*_USUAL_DEFAULTS, git.ask("config", "init.defaultBranch"))
    return set(remote or [name for name in guesses if name in local][:1])
