"""A clone for an agent to work in: the files of one commit, with no history and no remote.

What the agent could write is never trusted again. Its `.git` is thrown away after each run, and the files
are put back through a Git folder that it cannot reach.
"""

import os
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from rematch_git.store.git import Git

_PLAIN = {
    "GIT_CONFIG_GLOBAL": os.devnull,  # no filters, monitors or signing
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_{what}": "replay" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}


class Snapshot:
    """The objects of one commit's tree, which any number of clones borrow."""

    def __init__(self, source: Git, commit: str, folder: Path) -> None:
        self.objects = folder
        self.tree = source.text("rev-parse", f"{commit}^{{tree}}")
        self.format = source.text("rev-parse", "--show-object-format")
        self.names = source.names("ls-tree", "-r", "-z", "--name-only", "--full-tree", self.tree)
        (folder / "pack").mkdir(parents=True)
        packing = ("pack-objects", "--quiet", "--revs", "--window=0", str(folder / "pack" / "pack"))
        source.run(*packing, stdin=f"{self.tree}\n".encode())


class ScratchClone:
    def __init__(self, top: Path, private: Path) -> None:
        self.top = top
        self._private = private

    def reset(self, snapshot: Snapshot, branch: str, files: Mapping[str, bytes | None]) -> None:
        """Reset the clone to a single commit: the snapshot with these files changed.

        Only what differs is rewritten.
        """
        remove(self.top / ".git")
        self.top.mkdir(parents=True, exist_ok=True)
        git = Git(self.top, _PLAIN)
        if not self._private.exists():
            kind = f"--object-format={snapshot.format}"
            git.run("init", "--quiet", "--bare", "--template=", kind, str(self._private))
            git.run("config", "--file", str(self._private / "config"), "core.bare", "false")
        (self._private / "objects/info/alternates").write_bytes(os.fsencode(snapshot.objects) + b"\n")
        private = git.using(GIT_DIR=str(self._private), GIT_WORK_TREE=str(self.top))
        private.run("read-tree", "--reset", "-u", snapshot.tree)
        private.run("clean", "-ffdxq")
        shutil.copytree(self._private, self.top / ".git")
        written = b"".join(os.fsencode(path) + b"\0" for path in self.write(files))
        git.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=written)
        head = f"refs/heads/{branch if branch != 'HEAD' else 'main'}"
        git.run("update-ref", head, git.text("commit-tree", "-m", "Start", git.text("write-tree")))
        git.run("symbolic-ref", "HEAD", head)

    def write(self, files: Mapping[str, bytes | None]) -> Collection[str]:
        """Write the files, deleting those given as None.

        Paths below a link are skipped, as it may lead anywhere.
        """
        top = self.top.resolve()
        safe = {
            path: data for path, data in files.items() if (top / path).parent.resolve() == (top / path).parent
        }
        for path, data in safe.items():
            place = top / path
            if data is None or not place.is_file() or place.is_symlink():
                remove(place)
            if data is not None:
                place.parent.mkdir(parents=True, exist_ok=True)
                place.write_bytes(data)
            else:
                for folder in place.parents[: path.count("/")]:
                    if folder.is_dir() and not any(folder.iterdir()):
                        folder.rmdir()
        return safe.keys()


def remove(place: Path) -> None:
    if place.is_symlink() or not place.is_dir():
        place.unlink(missing_ok=True)
        return
    shutil.rmtree(place, ignore_errors=True)
    if place.exists():  # Go, for one, makes the folders of its cache read-only
        for folder, names, _ in os.walk(place):
            for inner in (Path(folder), *(Path(folder, name) for name in names)):
                if not inner.is_symlink():
                    inner.chmod(0o700)
        shutil.rmtree(place)
