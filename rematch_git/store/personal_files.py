"""The files of personal entries and their decisions. They lie in Git's own folder, which no commit holds.

Their paths are absolute, which tells them from the paths of the repository's files.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from rematch_git.base.problems import Problem
from rematch_git.store.location import Location
from rematch_git.store.trees import WorkingTree

_FOLDER = "personal"


def personal_folder(location: Location) -> str:
    return Path(location.data, _FOLDER).as_posix()


def is_personal_path(path: str) -> bool:
    return os.path.isabs(path)


def personal_files(location: Location) -> Iterator[tuple[str, bytes | Problem, bool]]:
    """Yields each file's path and content, and whether it is a decision."""
    tree = WorkingTree(Path(location.data))
    listing = {name: stamp for name, stamp in tree.listing(_FOLDER).items() if "/." not in name}
    for name, data in tree.read({name: listing[name] for name in sorted(listing) if name.endswith(".yaml")}):
        yield Path(location.data, name).as_posix(), data, name.count("/") > 1
