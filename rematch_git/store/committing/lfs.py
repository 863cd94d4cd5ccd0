"""Keeps sidecars out of Git LFS. A commit would hold only a pointer, from which no rows can be read."""

from contextlib import suppress
from pathlib import Path

from rematch_git import shipped_files
from rematch_git.base.problems import BadFile
from rematch_git.store.committing import staging, waiting
from rematch_git.store.formats.sidecars import is_lfs_pointer, is_named_by
from rematch_git.store.git import GitError
from rematch_git.store.journal import FileKind, OwnFile
from rematch_git.store.location import COUNTERS
from rematch_git.store.repository import Repository
from rematch_git.store.trees import RevisionTree, is_link, size_of

ATTRIBUTES = ".rematch/.gitattributes"
MESSAGE = "rematch: keep the counters out of Git LFS"
_LARGEST_POINTER = 1024
_FETCH_SECONDS = 60


def mend_for(repo: Repository, files: list[OwnFile]) -> list[OwnFile]:
    """Return the extra files that a commit needs, so that none of these sidecars becomes an LFS pointer."""
    sidecars = [file.path for file in files if file.kind is FileKind.SIDECAR]
    return mend(repo, fetch=False) if sidecars and _is_filtered(repo, sidecars) else []


def mend(repo: Repository, *, fetch: bool) -> list[OwnFile]:
    """Exempt sidecars from LFS, and restore those that HEAD holds as pointers.

    Returns the files to commit.
    """
    files, attributes = {}, repo.read(ATTRIBUTES) or b""
    pointers = _pointers(repo)
    exemption = (shipped_files.HOOKS / "gitattributes").read_bytes().partition(b"\n\n")[2]
    is_exempt = exemption in attributes.replace(b"\r\n", b"\n")
    paths = [f"{COUNTERS}/{repo.branch()}/any.jsonl", *pointers]
    is_filtered = _is_filtered(repo, paths)
    if is_filtered and not is_exempt:
        files[ATTRIBUTES] = attributes + b"\n" + exemption
    for path, pointer in pointers.items():
        if body := _content(repo, path, pointer, fetch):
            files[path] = body
    written = [waiting.write_file(repo, path, FileKind.CHANGE, body, MESSAGE) for path, body in files.items()]
    if is_filtered:
        _exempt_in_this_clone(repo, paths)
    return written


def _exempt_in_this_clone(repo: Repository, paths: list[str]) -> None:
    """Exempt sidecars in `info/attributes` too if needed, because that file overrides the committed ones."""
    own = Path(repo.location.common, "info", "attributes")
    if own.is_file() and b"lfs" in own.read_bytes() and _is_filtered(repo, paths):
        with own.open("a", encoding="utf-8") as file:
            file.write(f"\n# {MESSAGE}\n{COUNTERS}/** !filter !diff !merge\n")


def _is_filtered(repo: Repository, paths: list[str]) -> bool:
    return "lfs" in repo.git.names("check-attr", "-z", "filter", "--", *paths[:50])[2::3]


def _pointers(repo: Repository) -> dict[str, bytes]:
    if not (head := staging.head_of(repo.git)):
        return {}
    tree = RevisionTree(repo.git, head)
    listing = tree.listing(COUNTERS).items()
    small = {
        path: stamp for path, stamp in listing if not is_link(stamp) and size_of(stamp) < _LARGEST_POINTER
    }
    return {path: data for path, data in tree.read(small) if isinstance(data, bytes) and is_lfs_pointer(data)}


def _content(repo: Repository, path: str, pointer: bytes, fetch: bool) -> bytes | None:
    """Get a pointer's real content from the working tree, the journal or, with `fetch`, the LFS server."""
    with suppress(BadFile, GitError):
        for body in (repo.read(path), *(file.body for file in repo.journal.files_at(path))):
            if body and is_named_by(body, path):
                return body
        if fetch:
            git = repo.git.using(GIT_LFS_SKIP_SMUDGE="0")
            body = git.run("lfs", "smudge", "--", path, stdin=pointer, timeout=_FETCH_SECONDS)
            return body if is_named_by(body, path) else None
    return None
