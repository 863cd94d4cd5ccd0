"""Questions about a repository's history."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from rematch_git.base.errors import RematchError
from rematch_git.base.times import from_epoch
from rematch_git.store.git import Git, GitError

UNSHALLOW = "this clone is shallow: run `git fetch --unshallow`, or set fetch-depth or GIT_DEPTH to 0 in CI"
_REVERT = re.compile(r'^[ *]*(Revert "|This reverts (commit|merge request) )', re.MULTILINE)
# Users' settings must not change what is parsed here.
_LOG = ("-c", "log.follow=false", "log", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--root")


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    before: str | None  # object ids; None where there is no file
    after: str | None


@dataclass(frozen=True, slots=True)
class LoggedCommit:
    id: str
    parents: tuple[str, ...]
    author: str
    committer: str
    at: datetime
    message: str
    changes: tuple[FileChange, ...]

    @property
    def reverts(self) -> bool:
        return bool(_REVERT.search(self.message))

    @property
    def squashes(self) -> bool:
        """Whether the commit is a squash merge, going by the messages that Git and the forges write."""
        by_forge = self.committer != self.author and re.match(r".*\(#\d+\)(\n|$)", self.message)
        return bool(by_forge) or self.message.startswith("Squashed commit of the following:")


def is_shallow(git: Git) -> bool:
    return git.ask("rev-parse", "--is-shallow-repository") == "true"


def find_commit(git: Git, revision: str) -> str | None:
    return git.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")


def branch_head(git: Git, branch: str) -> str | None:
    return git.ask("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}")


def heads_differing_in(git: Git, folder: str) -> list[str]:
    """Return the heads of local branches, keeping only one of those in which the folder is identical."""
    heads = git.text("for-each-ref", "--format=%(objectname)", "refs/heads").split()
    asked = "".join(f"{head}:{folder}\n" for head in heads).encode()
    trees = git.text("cat-file", "--batch-check=%(objectname)", stdin=asked).splitlines()
    return list(dict(zip(trees, heads, strict=True)).values())


def has_tree(git: Git, commit: str) -> bool:
    return bool(git.ask("rev-parse", "--verify", "--quiet", f"{commit}^{{tree}}"))


def is_ancestor(git: Git, commit: str, of: str) -> bool:
    return git.ask("merge-base", "--is-ancestor", commit, of) is not None


def remotes_of(git: Git) -> list[str]:
    return git.text("remote").split()


def commit_of(git: Git, revision: str) -> str:
    if found := find_commit(git, revision):
        return found
    if revision == "HEAD":
        raise RematchError("this branch has no commit yet; make one first")
    raise RematchError(f"there is no revision {revision}; {_how_to_get(git, revision)}")


def _how_to_get(git: Git, revision: str) -> str:
    remotes = remotes_of(git)
    if known := next((name for name in remotes if find_commit(git, f"{name}/{revision}")), None):
        return f"did you mean {known}/{revision}?"
    shallow = is_shallow(git)
    if not remotes or re.search(r"[~^@:]|^[0-9a-f]{7,}$", revision):
        return UNSHALLOW if shallow else "check the name" + (", or run `git fetch`" if remotes else "")
    remote = next((name for name in remotes if revision.startswith(f"{name}/")), remotes[0])
    branch = revision.removeprefix(f"{remote}/")
    target = revision if branch == revision else f"refs/remotes/{revision}"
    if shallow:
        return f"this clone is shallow: run `git fetch --unshallow {remote} {branch}:{target}`"
    return f"check the name, or run `git fetch {remote} {branch}:{target}`"


def merge_base(git: Git, one: str, other: str) -> str:
    if found := git.ask("merge-base", commit_of(git, one), commit_of(git, other)):
        return found
    remedy = UNSHALLOW if is_shallow(git) else "name a branch that this one started from"
    raise RematchError(f"{one} and {other} share no history here; {remedy}")


def usual_base(git: Git) -> str:
    """The branch that a pull request would go to."""
    named = git.ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
    for name in filter(None, (named, "origin/main", "origin/master", "main", "master")):
        if find_commit(git, name):
            return name
    fetch = _how_to_get(git, "origin/main") if is_shallow(git) else None
    remedy = f"{fetch}, with its name if that is not main" if fetch else "name the revision to compare with"
    raise RematchError(f"no default branch was found; {remedy}")


def coming_from(git: Git) -> list[str]:
    """HEAD, and the commit that an unfinished merge, squash merge or cherry-pick brings into it."""
    message = git.top / git.text("rev-parse", "--git-path", "SQUASH_MSG")
    squashed = re.findall(rb"(?m)^commit (\w+)", message.read_bytes())[:1] if message.exists() else []
    names = ("HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", *map(bytes.decode, squashed))
    return [found for name in names if (found := find_commit(git, name))]


def arrived_unseen(git: Git, commit: LoggedCommit, folder: str) -> set[str]:
    """Return the files that the commit's author may not have seen, because a rebase or squash put them before
    it.

    A squash merge loses the time of writing, so in that case every older file is returned.
    """
    form = ("--format=%x01%at", "--first-parent", "-m", "--name-only", "-z", "--no-renames")
    paths, is_late = set(), False
    for record in git.names(*_LOG, *form, commit.parents[0], "--", folder) if commit.parents else ():
        if record.startswith("\x01"):
            is_late = commit.squashes or from_epoch(int(record[1:])) > commit.at
        elif is_late:
            paths.add(record.lstrip("\n"))
    return paths


def changed_paths(git: Git, before: str, after: str, *paths: str) -> list[str]:
    return git.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", before, after, "--", *paths)


def commits_saying(git: Git, pattern: str, heads: list[str]) -> list[list[str]]:
    """Each commit whose message matches the extended regular expression, followed by its parents."""
    found = git.text("rev-list", "--ignore-missing", "--parents", "-E", f"--grep={pattern}", *heads)
    return [line.split() for line in found.splitlines()]


def patches_with(git: Git, pattern: str, *paths: str) -> Iterator[tuple[list[float], list[str]]]:
    """Yield the author time, commit time and patch of each commit on any branch that adds or removes a
    matching line.
    """
    plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-renames", "--text"]
    picked = ["--all", "--full-history", "--root", f"-G{pattern}", "-U0", "--format=%x00%at %ct"]
    log = git.walk("log", *plain, *picked, "--", *paths)
    for commit in f"\n{log}".split("\n\0")[1:]:
        header, *lines = commit.split("\n")
        yield list(map(float, header.split())), lines


def last_commit_naming(git: Git, words: str, path: str) -> str | None:
    """The latest commit of this branch that added these words to a file, or removed them."""
    return git.walk(*_LOG, "-1", "--no-patch", "--format=%H", f"-S{words}", "HEAD", "--", path) or None


def last_commit_changing(git: Git, pattern: str, path: str) -> tuple[str, int] | None:
    """The latest commit that added or removed a line matching `pattern`, and the time of its writing."""
    search = ("log", "-1", "--no-show-signature", "--no-follow", "--format=%H %at", f"-G{pattern}")
    commit, _, seconds = git.walk(*search, "--", path).partition(" ")
    return (commit, int(seconds)) if commit else None


def subject_of(git: Git, commit: str) -> str:
    """Return a commit's subject line, or an empty string if the clone lacks the commit."""
    return git.ask(*_LOG, "-1", "--format=%s", commit, "--") or ""


def one_line_log(git: Git) -> str:
    return git.text("log", "--format=%h %s", "--no-show-signature")


def history(git: Git, heads: list[str], *paths: str, removals: bool = False) -> list[LoggedCommit]:
    """The commits that changed the paths, parents first. A merge shows only what it changed by itself."""
    if not heads:
        return []
    form = ("--format=%x01%H %at %P%x00%aN%x00%cN%x00%B", "--raw", "-c", "-z", "--no-abbrev", "--no-renames")
    order = ("--full-history", "--date-order", "--reverse", *(["--diff-filter=D"] if removals else []))
    output = git.run(*_LOG, *form, *order, *heads, "--", *paths)
    commits = _commits(output.decode(errors="replace").split("\0"))
    return [commit for commit in commits if commit.changes]


def removals_in_clone(git: Git, heads: list[str], path: str) -> list[LoggedCommit]:
    """The commits that removed files there. There are none if Git would have to fetch to find them."""
    try:
        return history(git.offline(), heads, path, removals=True)
    except GitError:
        if git.is_partial_clone:
            return []
        raise


def _commits(fields: list[str]) -> Iterator[LoggedCommit]:
    at = 0
    while at < len(fields) - 3:
        commit, seconds, *parents = fields[at].lstrip("\n\x01").split()
        author, committer, message = fields[at + 1 : at + 4]
        at += 4
        changes = []
        while at < len(fields) and not fields[at].startswith("\x01"):
            if raw := fields[at].strip():
                sides = raw.count(":") + 1
                objects = [name if name.strip("0") else None for name in raw.split()[sides : 2 * sides]]
                changes.append(FileChange(fields[at + 1], objects[0], objects[-1]))
            at += 2 if raw else 1
        yield LoggedCommit(
            commit, tuple(parents), author, committer, from_epoch(int(seconds)), message, tuple(changes)
        )
