"""Rule files that are the user's own. An entry is committed, so an import reads one only if it is named."""

import os
from collections.abc import Sequence
from pathlib import Path

from rematch_git.importing.lesson import Store
from rematch_git.store.repository import Repository
from rematch_git.store.shared_files import shared_files


class PersonalFiles:
    def __init__(self, repo: Repository, names: Sequence[str], cwd: Path) -> None:
        self._top = repo.top.resolve()
        self._shared = {self._top / name for name in shared_files(repo.git)}
        named = {(cwd / os.path.expanduser(name)).resolve() for name in names}
        # Naming a folder with the team's files, such as `.`, does not name the personal ones among them.
        self._named = {path for path in named if not any(file.is_relative_to(path) for file in self._shared)}

    def __contains__(self, store: Store) -> bool:
        """Other tools' stores outside the repository are not meant here: an import exists to share those."""
        real = store.path.resolve()
        is_inside = real.is_relative_to(self._top) or (self._top / store.name).resolve() == real
        return is_inside and real not in self._shared and self._named.isdisjoint([real, *real.parents])
