"""Builds a Git tree of files as the next commit would have them. The user's index is only read."""

import os
import shutil
import tempfile
from contextlib import suppress

from rematch_git.store.git import Git, GitError


def snapshot(git: Git, paths: list[str], *, staged: bool) -> str:
    """Return a tree of the staged files or, without `staged`, of the working tree's files that Git does not
    ignore.
    """
    theirs = _of_the_commit(git) if staged else git
    clean = not staged and not git.run("status", "--porcelain", "--untracked-files=all", "--", *paths)
    if clean and (tree := git.ask("rev-parse", "--verify", "--quiet", "HEAD^{tree}")):
        return tree  # nothing is written, so a read-only checkout can be checked
    promised = set(theirs.names("diff-files", "-z", "--name-only", "--diff-filter=A", "--", *paths))
    records = [
        record
        for record in theirs.names("ls-files", "-z", "--stage", "--", *paths)
        if record.partition("\t")[0].endswith(" 0") and record.partition("\t")[2] not in promised
    ]
    with tempfile.TemporaryDirectory() as folder:
        ours = git.using(GIT_INDEX_FILE=os.path.join(folder, "index"))
        update = ("-c", "core.splitIndex=false", "update-index", "-z")
        ours.run(*update, "--index-info", stdin=_joined(records))
        if not staged:
            changed = git.names(
                "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", *paths
            )
            ours.run(*update, "--add", "--remove", "--replace", "--stdin", stdin=_joined(changed))
        return ours.text("write-tree")


def staged_tree(git: Git) -> str:
    """All that is staged. A copy of the index knows the trees that did not change, which saves most work."""
    theirs = _of_the_commit(git)
    with tempfile.TemporaryDirectory() as folder, suppress(OSError, GitError):  # a conflict has no tree
        index = git.top / theirs.text("rev-parse", "--git-path", "index")
        copy = shutil.copyfile(index, os.path.join(folder, "index"))
        return git.using(GIT_INDEX_FILE=copy).text("-c", "core.splitIndex=false", "write-tree")
    return snapshot(git, ["."], staged=True)


def changes_between(git: Git, old: str, new: str) -> dict[str, str]:
    """For each path that differs between two trees, Git's letter for how, such as `D` for deleted."""
    fields = git.names("diff-tree", "-r", "-z", "--no-renames", "--name-status", old, new)
    return dict(zip(fields[1::2], fields[::2], strict=True))


def any_staged(git: Git, paths: list[str], *, globs: bool = False) -> bool:
    git = git.using(GIT_LITERAL_PATHSPECS="0") if globs else git
    return bool(_of_the_commit(git).run("diff-index", "--cached", "--name-only", "HEAD", "--", *paths))


def _of_the_commit(git: Git) -> Git:
    """Return a Git that uses the open commit's index, which is a special one in `git commit -a` or `git
    commit PATH`.
    """
    index = os.environ.get("GIT_INDEX_FILE")
    return git.using(GIT_INDEX_FILE=index) if index else git


def _joined(records: list[str]) -> bytes:
    return b"".join(os.fsencode(record) + b"\0" for record in records)
