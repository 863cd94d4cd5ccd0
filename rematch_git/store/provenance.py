"""Where a change comes from: the default branch, this clone, or somebody else's branch."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from rematch_git.store.git import Git
from rematch_git.store.location import Location

# Any other remote may be a contributor's fork, whose `main` nobody has reviewed.
_REMOTES = ("origin", "upstream")
_USUAL_NAMES = ("main", "master", "trunk", "develop")
_COMMITTED = re.compile(r"commit(?: \((?:initial|amend)\))?: ")
_REBASED = re.compile(r"(?:rebase|pull)[^:]*\((?:pick|reword|edit|squash|fixup|continue)\): ")
# Users' settings must not change what is parsed here.
_LOG = ("-c", "log.follow=false", "log", "--no-show-signature", "--no-color", "--ignore-missing")

Made = Literal["here", "rebased here", "elsewhere"]


@dataclass(frozen=True, slots=True)
class FileEdit:
    """What one commit did to a file."""

    made: Made
    at: int  # the commit's time
    before: tuple[bytes, ...]  # the file in each parent that has it
    after: bytes


def default_heads(git: Git) -> dict[str, str]:
    """The commit of each ref of the default branch: the local one, and those of the team's remotes."""
    folders = ["refs/heads", *(f"refs/remotes/{remote}" for remote in _REMOTES)]
    wanted = [f"{folder}/{name}" for folder in folders for name in ("HEAD", *_USUAL_NAMES)]
    refs = _refs(git, wanted)
    targets = (refs[head][1] for folder in folders if (head := f"{folder}/HEAD") in refs)
    if named := next(filter(None, targets), None):
        name = named.split("/", 3)[-1]
    else:
        usual = (name for folder in folders[::-1] for name in _USUAL_NAMES if f"{folder}/{name}" in refs)
        name = next(usual, "") or git.ask("config", "init.defaultBranch") or "main"
    wanted = [f"{folder}/{name}" for folder in folders]
    if name not in _USUAL_NAMES:
        refs = _refs(git, wanted)
    return {ref: refs[ref][0] for ref in wanted if ref in refs}


def _refs(git: Git, names: list[str]) -> dict[str, tuple[str, str]]:
    """Return each ref's commit, and its target if it is a symbolic ref."""
    lines = git.text("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *names).splitlines()
    return {name: (commit, target) for name, commit, target in (line.split(" ") for line in lines)}


def ref_files(location: Location, refs: Iterable[str]) -> list[str]:
    """Return the files in Git's folder to watch: at least one of them changes when one of the refs moves."""
    names = (*refs, "packed-refs", "reftable", *(f"refs/remotes/{remote}" for remote in _REMOTES))
    return [os.path.join(location.common, name) for name in names]


def edits_beyond(git: Git, path: str, settled: Iterable[str]) -> list[FileEdit]:
    """The edits of a file in every commit that this clone has seen and that `settled` does not contain.

    The reflog tells which commits were made here. An author's name would not, since anybody can type it.
    """
    made: dict[str, Made] = {}
    own_refs = ["--exclude=refs/*", "--all", "--branches"]  # the first two give each worktree's HEAD
    reflog = git.ask(*_LOG, "--walk-reflogs", "--format=%H %gs", *own_refs) or ""
    for commit, _, action in (line.partition(" ") for line in reflog.split("\n") if line):
        if _COMMITTED.match(action):
            made[commit] = "here"
        elif _REBASED.match(action):
            made[commit] = "rebased here"
        else:
            made.setdefault(commit, "elsewhere")
    heads = ["HEAD", "FETCH_HEAD", "MERGE_HEAD", "--branches", "--remotes", "--stdin"]
    form = ["--format=%x01%H %ct", "--raw", "-c", "--root", "--no-abbrev", "--no-renames", "--full-history"]
    more = "".join(f"{name}\n" for name in (*made, *(f"^{commit}" for commit in settled)))
    edits = []
    for record in git.text(*_LOG, *form, *heads, "--", path, stdin=more.encode()).split("\x01")[1:]:
        commit, seconds, *raw = record.partition("\t")[0].split()
        sides = len(raw) // 2  # the modes, then as many objects, then the kind of change
        if raw and (objects := raw[sides:-1])[-1].strip("0"):
            *before, after = git.blobs(name for name in objects if name.strip("0"))
            edits.append(FileEdit(made.get(commit, "elsewhere"), int(seconds), tuple(before), after))
    return edits
