"""The paths and tasks of a repository, against which the names in a rule are looked up."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

from rematch_git.rules.tasks import Tasks


class ProjectContents:
    """The files and folders (`paths`) of a repository, its file endings, and its tasks."""

    def __init__(self, files: Iterable[str], tasks: Tasks) -> None:
        self.tasks = tasks
        listed = dict.fromkeys(files)
        self.folders: set[str] = set()  # "" is the top
        for folder in {path.rpartition("/")[0] for path in listed}:
            while folder not in self.folders:
                self.folders.add(folder)
                folder = folder.rpartition("/")[0]
        listed |= dict.fromkeys(self.folders - {""})
        self.paths = listed.keys()  # in Git's order, which is much quicker to go through than a set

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
        namesakes = self._by_name.get(_name(path), "")
        return f"/{path}\n" in namesakes or f"/{path}." in namesakes

    def has_folder(self, path: str) -> bool:
        """Like `has`, but with no ending added: `app/` is gone although `app.core/` is there."""
        return f"/{path}\n" in self._by_name.get(_name(path), "")

    @cached_property
    def _by_name(self) -> dict[str, str]:
        """For each name, the paths that end in it, each on a line and after a slash."""
        paths = defaultdict(list)
        for path in self.paths:
            paths[_name(path)].append(path)
        return {name: "/" + "\n/".join(found) + "\n" for name, found in paths.items()}

    def in_its_case(self, path: str, folder: str) -> str | None:
        """The path as Git spells it, if it differs only in case. It may be from the top or from `folder`."""
        for start in dict.fromkeys(["", f"{folder}/".lstrip("/")]):
            if real := self._by_lower_case.get(f"{start}{path}".lower()):
                return real[len(start) :] if real[len(start) :] != path else None
        return None

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.paths}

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
