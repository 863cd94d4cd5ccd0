"""The one place where Git is started."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.store.hook_events import NEVER_FETCH, NO_HOOKS

# Git sets these for its hooks. If our Git calls inherited them, they could use the wrong index or repository.
_INHERITED = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_AUTHOR_DATE",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REFLOG_ACTION",
    "GIT_WORK_TREE",
}
_FIXED = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}  # older Gits know only the second
_PIECE = 1 << 18  # bytes


class GitError(RematchError):
    pass


class Git:
    """Git in one worktree. It runs none of the user's hooks, and takes paths literally."""

    def __init__(self, top: Path | str, variables: Mapping[str, str] | None = None) -> None:
        self.top = Path(top)
        self._variables = dict(variables or {})

    def using(self, **variables: str) -> "Git":
        """The same worktree with more environment, such as GIT_INDEX_FILE."""
        return Git(self.top, self._variables | variables)

    def offline(self) -> "Git":
        """The same worktree, where a partial clone fails to read what it lacks instead of fetching it."""
        return self.using(**_OFFLINE)

    def _environment(self) -> dict[str, str]:
        own = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        return own | _FIXED | (_OFFLINE if NEVER_FETCH in own else {}) | self._variables

    def pieces(self, *arguments: str, end: bytes, fine: tuple[int, ...] = (0,)) -> Iterator[bytes]:
        """Git's output, a piece at a time, cut only before `end`. Git is stopped if the caller stops reading.

        `fine` lists the exit codes that are no failure.
        """
        with subprocess.Popen(
            ["git", *NO_HOOKS, *arguments],
            cwd=self.top,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            rest = b""
            try:
                while process.stdout and (more := process.stdout.read(max(_PIECE, len(rest)))):
                    whole, mark, last = (rest + more).rpartition(end)
                    rest = mark + last
                    yield whole
                yield rest
                if process.wait() not in fine:
                    raise GitError(f"git {arguments[0]} failed")
            finally:
                process.kill()

    def run(
        self, *arguments: str, stdin: bytes = b"", timeout: float | None = None, may_prompt: bool = False
    ) -> bytes:
        """Run Git and return its output.

        With `may_prompt`, Git keeps the terminal, to ask for a key's passphrase.
        """
        verb = arguments[2] if arguments[0] == "-c" else arguments[0]
        try:
            done = subprocess.run(
                ["git", *NO_HOOKS, *arguments],
                cwd=self.top,
                env=self._environment(),
                input=stdin,
                capture_output=True,
                timeout=timeout,
                # In its own session, Git finishes even if rematch is killed, and so leaves no lock file
                # behind.
                start_new_session=not may_prompt,
            )
        except FileNotFoundError:
            raise GitError(f"cannot start git in {self.top}; install Git and put it on PATH") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {verb} did not answer in {timeout} seconds") from None
        if done.returncode:
            lines = done.stderr.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
            cause = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[-1])
            raise GitError(f"git {verb} failed: {cause}")
        return done.stdout

    def text(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin)).rstrip("\n")

    def ask(self, *arguments: str) -> str | None:
        """Run Git and return its output, or None if it fails. Many Git commands answer "no" by failing."""
        try:
            return self.text(*arguments)
        except GitError:
            return None

    def walk(self, *arguments: str) -> str:
        """Search the history without fetching. The output ends where a partial clone lacks what Git needs.

        A search that fetched would do so once for each commit.
        """
        found = bytearray()
        with suppress(GitError):
            for piece in self.offline().pieces(*arguments, end=b"\n"):
                found += piece
        return os.fsdecode(bytes(found)).rstrip("\n")

    def names(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """Run a Git command that has the `-z` option, and return its records."""
        return [os.fsdecode(name) for name in self.run(*arguments, stdin=stdin).split(b"\0") if name]

    @cached_property
    def is_partial_clone(self) -> bool:
        return bool(self.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that the ignore files cover, whether or not they exist."""
        asked = b"\0".join(map(os.fsencode, paths))
        try:
            git = self.using(GIT_LITERAL_PATHSPECS="0")  # check-ignore refuses literal pathspecs
            return set(git.names("check-ignore", "-z", "--no-index", "--stdin", stdin=asked) if asked else ())
        except GitError:  # check-ignore fails when no path is ignored
            return set()

    def blobs(self, object_ids: Iterable[str]) -> Iterator[bytes]:
        """The contents of several objects, in order, through one process."""
        wanted = list(object_ids)
        output = self.run("cat-file", "--batch", stdin="\n".join(wanted).encode()) if wanted else b""
        start = 0
        for object_id in wanted:
            end = output.index(b"\n", start)
            size = output[start:end].rpartition(b" ")[2]
            if not size.isdigit():
                raise GitError(f"this clone lacks the object {object_id}; run `git fetch`")
            start = end + 1 + int(size) + 1
            yield output[end + 1 : start - 1]
