"""The paths and tasks of a repository, against which the names in a rule are looked up."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from rematch_git.rules.tasks import Tasks

_FEW_NAMES = 5  # searching all paths for these is quicker than indexing them


class ProjectContents:
    """The files and folders (`paths`) of a repository, its file endings, and its tasks."""

    def __init__(self, files: Iterable[str], tasks: Tasks) -> None:
        self.tasks = tasks
        self.paths = set(files)
        self.folders: set[str] = set()  # "" is the top
        for folder in {path.rpartition("/")[0] for path in self.paths}:
            while folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]
        self.paths |= self.folders - {""}
        self._namesakes = cache(self._paths_named)
        self._names_asked = 0

    @cached_property
    def endings(self) -> Counter[str]:
        counts = Counter([path.rpartition(".")[2] for path in self.paths if "." in path])
        return Counter(dict(sorted(counts.items())))

    def has(self, path: str) -> bool:
        """Whether the path exists in any folder, perhaps with a file ending added.

        A section of a rule file often gives its paths from the folder of one package.
        """
        if path in self.paths:
            return True
        namesakes = self._namesakes(_name(path))
        return f"/{path}\n" in namesakes or f"/{path}." in namesakes

    def has_folder(self, path: str) -> bool:
        """Like `has`, but with no ending added: `app/` is gone although `app.core/` is there."""
        return f"/{path}\n" in self._namesakes(_name(path))

    def _paths_named(self, name: str) -> str:
        """The paths that end in this name, each on a line and after a slash."""
        self._names_asked += 1
        if self._names_asked > _FEW_NAMES:
            paths = self._by_name.get(name, [])
        else:
            paths = [path for path in self.paths if name in path and _name(path) == name]
        return "".join([f"/{path}\n" for path in paths])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.paths:
            paths[_name(path)].append(path)
        return paths

    def lacks(self, path: str, folder: str) -> bool:
        """Whether a path that a rule file in `folder` names is surely not there."""
        top = path.partition("/")[0]
        rooted = top in self.folders or posixpath.join(folder, top) in self.folders
        # `pkg/log.Error` is a name in a package, and nothing is listed inside a submodule or a link.
        above = [path[: found.start()] for found in re.finditer(r"/|\.(?=[A-Z])", path)]
        is_leaf = any(part in self.paths and part not in self.folders for part in above)
        is_symbol = bool(re.search(r"\.[A-Z]\w*[a-z]\w*$", path)) and self.has(above[-1])
        return rooted and not (self.has(path) or is_leaf or is_symbol)


def _name(path: str) -> str:
    """The last part of a path, without any ending."""
    return path.rpartition("/")[2].partition(".")[0]
