"""A repository as rematch sees it from one worktree."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.store.atomic import write_whole
from rematch_git.store.briefing import stamps_of
from rematch_git.store.git import Git
from rematch_git.store.journal import Journal
from rematch_git.store.ledger import revision_ledger, working_ledger
from rematch_git.store.location import POLICY, Location, locate
from rematch_git.store.parsed_files import ParsedFiles
from rematch_git.store.personal_files import is_personal_path, personal_files
from rematch_git.store.settings import Settings
from rematch_git.store.sparse import SparseTree, may_be_sparse
from rematch_git.store.trees import RevisionTree, Tree, WorkingTree, inside
from rematch_git.store.view import View

LOCK_SECONDS = 300
_REVISIONS_REMEMBERED = 16


class Repository:
    def __init__(self, location: Location, journal: Journal | None = None) -> None:
        self.location = location
        self.top = Path(location.top)
        self.data = Path(location.data)
        self.cache = Path(location.cache)
        self.git = Git(self.top)
        self.settings = Settings(self.git)
        self.journal = journal or Journal(Path(location.journal))
        self._sparse: tuple[list[int], SparseTree] | None = None
        self._revisions: dict[str, View] = {}  # by the id of their tree, or of a commit

    @classmethod
    def open(cls, folder: Path | str = ".") -> "Repository":
        if location := locate(os.fspath(folder)):
            repo = cls(location)
            repo.journal.upgrade()
            return repo
        raise RematchError(
            f"{Path(folder).absolute()} is not in a Git repository; go to one, or run `git init`"
        )

    def require_set_up(self) -> "Repository":
        if not self.tree().listing(POLICY) and not self.settings.enabled:
            raise RematchError(f"rematch is not set up in {self.top}; run `rematch init`")
        return self

    @cached_property
    def _parsed(self) -> ParsedFiles:
        return ParsedFiles(self.cache)

    def tree(self) -> Tree:
        """The working tree, with HEAD's copy of what a sparse checkout leaves out."""
        if not may_be_sparse(self.location):
            return WorkingTree(self.top)
        state = stamps_of([*self.checkout_files(), os.path.join(self.location.git_dir, "index")])
        if not self._sparse or self._sparse[0] != state:
            self._sparse = state, SparseTree(self.git)
        return self._sparse[1]

    def view(self, *, personal: bool = True) -> View:
        """Return a snapshot of the working tree and the journal. Call it again after changing either.

        Pass `personal=False` for anything that teammates will see, to leave the personal entries out.
        """
        tree = self.tree()
        own = self.journal.files("kind = 'decision' OR kind = 'entry' AND NOT sealed")
        ledger = partial(working_ledger, self.cache, self.location.key, tree, self.journal)
        return View(tree, self._parsed, ledger, own, personal_files(self.location) if personal else ())

    def at(self, revision: str) -> View:
        """Return a view of what a commit or tree holds, without anything from the journal."""
        if known := self._revisions.get(revision):
            return known
        tree = RevisionTree(self.git, revision)
        view = self._revisions.get(tree.id) or View(
            tree, self._parsed, lambda: revision_ledger(self.cache, tree)
        )
        if len(self._revisions) >= _REVISIONS_REMEMBERED:
            self._revisions.clear()
        self._revisions[tree.id] = view
        if re.fullmatch("[0-9a-f]{40,}", revision):
            self._revisions[revision] = view
        return view

    def branch(self) -> str:
        return self.location.branch()

    def worktrees(self) -> list[Path]:
        """The tops of the clone's worktrees, this one first. Some may be gone."""
        if self.location.key == "main" and not Path(self.location.common, "worktrees").exists():
            return [self.top]
        records = self.git.names("worktree", "list", "--porcelain", "-z")
        listed = [Path(line.removeprefix("worktree ")) for line in records if line.startswith("worktree ")]
        return list(dict.fromkeys([self.top, *(top.resolve() for top in listed)]))

    def read(self, path: str) -> bytes | None:
        place = Path(path) if is_personal_path(path) else inside(self.top, path)
        if place.is_file():
            return place.read_bytes()
        tree = self.tree()
        left_out = {name: stamp for name, stamp in tree.listing(path).items() if name == path}
        return next((data for _, data in tree.read(left_out) if isinstance(data, bytes)), None)

    def checkout_files(self) -> list[str]:
        """Return the files in Git's folder to watch: at least one of them changes whenever HEAD moves."""
        own, common = Path(self.location.git_dir), Path(self.location.common)
        moved = (own / "HEAD", own / "logs/HEAD", common / "refs/heads" / self.branch(), common / "reftable")
        return list(map(str, moved))

    def write(self, path: str, data: bytes) -> None:
        """Write a file in the working tree.

        It is drafted in Git's folder, so a kill leaves nothing in `git status`.
        """
        place, draft = inside(self.top, path), self.data / f"draft-{os.getpid()}"
        write_whole(draft, data)
        if place.is_file():
            shutil.copymode(place, draft)
        elif place.exists():
            raise RematchError(f"{path} is a folder where rematch needs a file; move it away")
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, place)

    def changed(self) -> None:
        """Tell every worktree's hooks that the journal holds something new for them."""
        write_whole(self.data / "changed", os.urandom(8))

    @contextmanager
    def lock(self, timeout: float = LOCK_SECONDS) -> Iterator[None]:
        """Take the clone's write lock.

        A process may take it again while holding it, and it ends with the process.
        """
        from filelock import FileLock, Timeout

        self.data.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self.data / "lock", is_singleton=True)
        try:
            lock.acquire(timeout=timeout, poll_interval=0.02)
        except Timeout:
            raise RematchError("another rematch process is busy in this clone; try again") from None
        try:
            yield
        finally:
            lock.release()
