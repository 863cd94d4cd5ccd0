"""Commits of rematch's own files that leave the user's index, working tree and stash as they were."""

import os
from collections.abc import Container, Mapping
from contextlib import suppress

from rematch_git.base.errors import RematchError
from rematch_git.store.committing import lfs, staging, waiting
from rematch_git.store.committing.branch_names import without_private_names
from rematch_git.store.committing.git_activity import git_dir_of, running, unfinished
from rematch_git.store.committing.signing import write_commit
from rematch_git.store.git import Git, GitError
from rematch_git.store.journal import OwnFile
from rematch_git.store.repository import Repository


class CannotCommit(RematchError):
    """Nothing was committed and nothing has changed. The message is the cause."""


def obstacle(git: Git, *, typed: bool) -> str | None:
    """Say why no commit can be made now, or return None. `typed` means that the user asked for the commit."""
    if operation := unfinished(git):
        return f"a {operation} is in progress"
    if not staging.branch_ref(git):
        return "HEAD is detached"
    if cause := _busy(git):
        return cause
    if not (git.ask("var", "GIT_AUTHOR_IDENT") and git.ask("var", "GIT_COMMITTER_IDENT")):
        return "Git has no identity (set user.name and user.email)"
    if not typed and not staging.head_of(git):
        return "the branch has no commit yet"
    return None


def commit_waiting(
    repo: Repository, files: list[OwnFile], message: str, *, typed: bool, restored: Container[str] = ()
) -> str:
    """Write the files to the working tree, commit and seal them.

    `restored` are paths that this branch had before.
    """
    new = without_private_names(repo, [file for file in files if file.path not in restored])
    files = [*new, *(file for file in files if file.path in restored)]
    files = waiting.lay_out(repo, [*files, *lfs.mend_for(repo, files)])
    made = commit(repo.git, {file.path: file.body for file in files}, message, typed=typed)
    waiting.seal(repo, files)
    return made


def commit(git: Git, files: Mapping[str, bytes], message: str, *, typed: bool) -> str:
    """Commit exactly these files, which are already in the working tree, on top of HEAD.

    Returns the new commit's id, or HEAD's if it holds them all already.
    """
    try:
        with staging.exclusively(git):
            if cause := obstacle(git, typed=typed):
                raise CannotCommit(cause)
            staging.withdraw(git)
            return _commit(git, files, message, typed)
    except GitError as error:
        raise CannotCommit(str(error)) from None
    except OSError as error:
        raise CannotCommit(f"cannot write in the Git folder ({error.strerror})") from None


def _commit(git: Git, files: Mapping[str, bytes], message: str, typed: bool) -> str:
    ref, old = staging.branch_ref(git), staging.head_of(git)
    objects = staging.store_blobs(git, files)
    committed, staged = staging.in_commit(git, old, files), staging.in_index(git, files)
    objects = {path: entry for path, entry in objects.items() if committed.get(path) != entry}
    if old and not objects:
        return old
    for path, entry in objects.items():
        if staged.get(path) not in (committed.get(path), entry):
            raise CannotCommit(f"{path} has staged changes")
    new = write_commit(git, _tree(git, old, objects), [old] if old else [], message, typed=typed)

    # Signing can take long, so look again.
    if cause := _busy(git):
        raise CannotCommit(cause)
    if not ref or (staging.branch_ref(git), staging.head_of(git)) != (ref, old):
        raise CannotCommit("HEAD moved while the commit was being made")
    try:
        # Update the index first. If the branch moved first, the user's next commit could revert ours.
        staging.stage(git, objects)
        git.run("update-ref", "-m", "commit: " + message.partition("\n")[0], ref, new, old or "")
        with suppress(GitError):
            # A `git reset` between the two steps would have emptied the index again.
            if staging.head_of(git) == new and staging.in_index(git, objects) != objects:
                staging.put(git, objects)
            staging.refresh(git, objects)
    finally:
        with suppress(GitError):  # the note stays, so rematch's next action unstages them
            staging.withdraw(git)
    return new


def _tree(git: Git, base: str | None, objects: staging.Objects) -> str:
    index = git_dir_of(git) / f"rematch-index-{os.getpid()}"
    for abandoned in index.parent.glob("rematch-index-*"):
        abandoned.unlink(missing_ok=True)
    scratch = git.using(GIT_INDEX_FILE=str(index))
    try:
        scratch.run("read-tree", base or "--empty")
        staging.put(scratch, objects)
        return scratch.text("write-tree")
    finally:
        index.unlink(missing_ok=True)


def _busy(git: Git) -> str | None:
    if command := running(git):
        return f"your own `git {command}` is still open"
    if (git_dir_of(git) / "index.lock").exists():
        return "another Git process holds index.lock"
    return None
