"""The paths and tasks of a repository, against which the names in a rule are looked up."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable

from rematch_git.rules.tasks import Tasks


class ProjectContents:
    """The files and folders (`paths`) of a repository, its file endings, and its tasks."""

    def __init__(self, files: Iterable[str], tasks: Tasks) -> None:
        self.tasks = tasks
        self.paths: set[str] = set()
        for path in files:
            while path and path not in self.paths:
                self.paths.add(path)
                path = posixpath.dirname(path)
        self.endings = Counter(path.rpartition(".")[2] for path in sorted(self.paths) if "." in path)
        self.folders = {posixpath.dirname(path) for path in self.paths}
        self._all = "".join(f"/{path}\n" for path in self.paths)

    def has(self, path: str) -> bool:
        """Whether the path exists in any folder, perhaps with a file ending added.

        A section of a rule file often gives its paths from the folder of one package.
        """
        return f"/{path}\n" in self._all or f"/{path}." in self._all

    def lacks(self, path: str, folder: str) -> bool:
        """Whether a path that a rule file in `folder` names is surely not there."""
        top = path.partition("/")[0]
        rooted = top in self.folders or posixpath.join(folder, top) in self.folders
        # `pkg/log.Error` is a name in a package, and nothing is listed inside a submodule or a link.
        above = [path[: found.start()] for found in re.finditer(r"/|\.(?=[A-Z])", path)]
        is_leaf = any(part in self.paths and part not in self.folders for part in above)
        is_symbol = bool(re.search(r"\.[A-Z]\w*[a-z]\w*$", path)) and self.has(above[-1])
        return rooted and not (self.has(path) or is_leaf or is_symbol)
