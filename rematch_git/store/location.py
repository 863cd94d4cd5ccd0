"""Where a repository is. Hooks import this module, so it starts no process and imports only `os`."""

import os

DETACHED = "HEAD"
POLICY = ".rematch/policy.yaml"
COUNTERS = ".rematch/counters"
REPLAYS = ".rematch/replays"  # not beside the decisions, where 0.1.0 would take a result for one
HISTORY = ".rematch/history"  # not among the counters, which 0.2.0 reads and checks


class Location:
    """One worktree of a clone."""

    def __init__(self, top: str, git_dir: str) -> None:
        self.top = top
        self.git_dir = git_dir
        common = _first_line(os.path.join(git_dir, "commondir"))
        self.common = os.path.realpath(os.path.join(git_dir, common)) if common else git_dir
        self.data = os.path.join(self.common, "rematch")  # the clone's journal, cache and log
        self.cache = os.path.join(self.data, "cache")
        self.journal = os.path.join(self.data, "journal.db")
        keep_private(self.data, self.journal)  # a cache may have made the folder, with the usual mode

    @property
    def initialised(self) -> bool:
        return os.path.isdir(self.data)

    @property
    def key(self) -> str:
        """Return a name that keeps this worktree's cache files apart from those of the clone's other
        worktrees.
        """
        return "main" if self.git_dir == self.common else "linked-" + os.path.basename(self.git_dir)

    def tops(self) -> list[str]:
        """Return the top folders of all the clone's worktrees."""
        tops, linked = [self.top], os.path.join(self.common, "worktrees")
        if self.git_dir != self.common and os.path.basename(self.common) == ".git":
            tops.append(os.path.dirname(self.common))
        for name in os.listdir(linked) if os.path.isdir(linked) else ():
            if marker := _first_line(os.path.join(linked, name, "gitdir")):
                tops.append(os.path.dirname(os.path.normpath(os.path.join(linked, name, marker))))
        return tops

    def holds_as_submodule(self, inner: "Location") -> bool:
        try:
            with open(os.path.join(self.top, ".gitmodules"), encoding="utf-8", errors="replace") as file:
                paths = [value for key, _, value in (line.partition("=") for line in file) if "path" in key]
        except OSError:
            return False
        return inner.top in (os.path.normpath(os.path.join(self.top, p.strip().strip('"'))) for p in paths)

    def branch(self) -> str:
        head = _first_line(os.path.join(self.git_dir, "HEAD"))
        if head == "ref: refs/heads/.invalid":  # a reftable repository, which only Git can read
            from rematch_git.store.git import Git

            return Git(self.top).ask("symbolic-ref", "--quiet", "--short", "HEAD") or DETACHED
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: refs/heads/") else DETACHED

    def loose_head(self) -> tuple[str, str] | None:
        """Return HEAD's ref and commit if both are in plain files. On None, the caller has to ask Git."""
        ref = _first_line(os.path.join(self.git_dir, "HEAD")).removeprefix("ref: ")
        commit = _first_line(os.path.join(self.common, ref)) if ref.startswith("refs/heads/") else ""
        return (ref, commit) if len(commit) in (40, 64) and not commit.strip("0123456789abcdef") else None


def locate(folder: str) -> Location | None:
    """The worktree that holds a folder."""
    folder = os.path.realpath(folder)
    while True:
        marker = os.path.join(folder, ".git")
        if os.path.isfile(os.path.join(marker, "HEAD")):
            return Location(folder, os.path.realpath(marker))
        if (link := _first_line(marker)).startswith("gitdir: "):
            return Location(folder, os.path.realpath(os.path.join(folder, link.removeprefix("gitdir: "))))
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)


def branch_at(folder: str) -> str:
    """The branch that the worktree with this folder has checked out. Empty if there is none."""
    location = locate(folder)
    branch = location.branch() if location else DETACHED
    return "" if branch == DETACHED else branch


def governing(folder: str, started_in: str = "") -> Location | None:
    """Return the worktree whose entries apply to an agent in this folder, or None if rematch is not set up
    there.

    A submodule uses its superproject's entries. Any other nested repository uses the outer one's only if the
    session started there, because the outer one could be the user's whole home folder.
    """
    location = locate(folder)
    while location and not location.initialised:
        inner, parent = location, os.path.dirname(location.top)
        location = locate(parent) if parent != inner.top else None
        if location and not location.holds_as_submodule(inner):
            start = started_in and governing(started_in)
            return start if start and inner.top.startswith(os.path.join(start.top, "")) else None
    return location


def resolved(cwd: str, path: str) -> str:
    """The full path, through any link in its folders. An address such as `skill://…` stays as it is."""
    if "://" in path:
        return path
    folder, name = os.path.split(os.path.join(cwd, os.path.expanduser(path)))
    return os.path.join(os.path.realpath(folder), name)


def keep_private(*paths: str | os.PathLike[str]) -> None:
    """Make files or folders unreadable to other users, since they hold this user's prompts."""
    for path in paths:
        try:
            if (mode := os.stat(path).st_mode) & 0o077:
                os.chmod(path, mode & 0o7700)
        except OSError:
            continue  # it is not there, or not this user's to change


def _first_line(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.readline(8192).rstrip(b"\r\n").decode(errors="replace")
    except OSError:
        return ""
