"""Stages rematch's files in the user's index.

Each is noted first, so that it can be unstaged after a crash.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from functools import lru_cache

from rematch_git.store.atomic import write_whole
from rematch_git.store.committing.git_activity import git_dir_of, running, unfinished
from rematch_git.store.git import Git, GitError
from rematch_git.store.location import locate

NOTE = "rematch-staged"  # in the worktree's Git folder
_FORMAT = 1

Objects = Mapping[str, str]  # "MODE ID" by path


def exclusively(git: Git) -> AbstractContextManager[object]:
    """Return a lock that keeps other rematch processes away from this worktree's index.

    It ends with the process.
    """
    from filelock import FileLock

    return FileLock(git_dir_of(git) / "rematch-mutex")


def store_blobs(git: Git, files: Mapping[str, bytes]) -> dict[str, str]:
    """Write the files as `git add` would, line endings and filters included."""
    known = in_index(git, files)
    objects = {}
    for path, content in files.items():
        hashing = ("-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", f"--path={path}")
        mode = known[path].split()[0] if path in known else _mode_of(git, path, content)
        objects[path] = f"{mode} {git.text(*hashing, stdin=content)}"
    return objects


def _mode_of(git: Git, path: str, content: bytes) -> str:
    return "100755" if content.startswith(b"#!") and os.access(git.top / path, os.X_OK) else "100644"


def in_index(git: Git, paths: Iterable[str]) -> dict[str, str]:
    listed = _listing(git, ("ls-files", "--stage", "-z"), paths)
    return {path: f"{mode} {object_id}" for path, (mode, object_id, _) in listed.items()}


def in_commit(git: Git, commit: str | None, paths: Iterable[str]) -> dict[str, str]:
    if not commit:
        return {}
    is_id = re.fullmatch("[0-9a-f]{40,}", commit)  # the listing of a commit id never changes, so it is cached
    listed = (_listing_of_id if is_id else _listing)(git, ("ls-tree", "-r", "-z", commit), frozenset(paths))
    return {path: f"{mode} {object_id}" for path, (mode, _, object_id) in listed.items()}


def _listing(git: Git, command: tuple[str, ...], paths: Iterable[str]) -> dict[str, list[str]]:
    wanted = set(paths)
    listed = git.names(*command, "--", *covering(wanted)) if wanted else []
    records = (record.partition("\t") for record in listed)
    return {path: fields.split() for fields, _, path in records if path in wanted}


_listing_of_id = lru_cache(maxsize=16)(_listing)


def covering(paths: Iterable[str]) -> set[str]:
    """The paths, or folders that hold them all if they are too many for a command line."""
    cover = set(paths)
    while len(cover) > 50 and any("/" in path for path in cover):
        cover = {path.rpartition("/")[0] or path for path in cover}
    return cover


def head_of(git: Git) -> str | None:
    loose = _loose_head(git)
    return loose[1] if loose else git.ask("rev-parse", "--quiet", "--verify", "HEAD^{commit}")


def branch_ref(git: Git) -> str | None:
    loose = _loose_head(git)
    return loose[0] if loose else git.ask("symbolic-ref", "--quiet", "HEAD")


def _loose_head(git: Git) -> tuple[str, str] | None:
    """Read HEAD from Git's files.

    A commit needs it over a dozen times, and starting Git each time is slow.
    """
    location = locate(str(git.top))
    return location.loose_head() if location else None


def put(git: Git, objects: Objects) -> None:
    """Set index entries, in whichever index `git` is aimed at. The working tree is not touched."""
    records = "".join(f"{mode_and_id}\t{path}\0" for path, mode_and_id in objects.items())
    git.run("update-index", "--add", "-z", "--index-info", stdin=os.fsencode(records))


def refresh(git: Git, paths: Iterable[str]) -> None:
    """Record sizes and times. Without them, Git's plumbing takes the files for modified."""
    git.ask(
        "add", "--refresh", "--sparse", "--", *{path.rpartition("/")[0] or path for path in covering(paths)}
    )


def stage(git: Git, objects: Objects) -> None:
    """Stage files until `withdraw` is called. What the user has staged already stays theirs."""
    present = in_index(git, objects)
    if ours := {path: entry for path, entry in objects.items() if present.get(path) != entry}:
        note = {"format": _FORMAT, "branch": git.text("symbolic-ref", "HEAD"), "objects": ours}
        write_whole(git_dir_of(git) / NOTE, json.dumps(note).encode())
        put(git, ours)


def withdraw(git: Git) -> None:
    """Unstage whatever rematch staged and no commit took. Left in the index, it would block merges."""
    path_of_note = git_dir_of(git) / NOTE
    if not path_of_note.exists():
        return
    note = json.loads(path_of_note.read_bytes())
    ours = note["objects"]
    # Skip files that their own branch has committed. If one is staged again, as by a squash merge, the user
    # did it.
    taken = in_commit(git, git.ask("rev-parse", "--quiet", "--verify", note["branch"]), ours)
    if ours := dict(ours.items() - taken.items()):
        present, committed = in_index(git, ours), in_commit(git, head_of(git), ours)
        left = {
            path: committed.get(path) or "0 " + "0" * len(entry.split()[1])
            for path, entry in ours.items()
            if present.get(path) == entry != committed.get(path)
        }
        if left and not unfinished(git):
            put(git, left)
    path_of_note.unlink()


def withdraw_abandoned(git: Git) -> bool:
    """Unstage our files, unless the user's Git is running and may still commit them.

    Returns whether that is done.
    """
    if not (git_dir_of(git) / NOTE).exists():
        return True
    with exclusively(git), suppress(GitError):  # such as a held index.lock
        if not running(git):
            withdraw(git)
            return True
    return False
