"""Paths and scripts that a rule names and that are gone.

The recipe is narrow on purpose. Taking anything with a slash for a path finds branches and packages.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from rematch_git.core.rulebook.commands import block_lines
from rematch_git.core.rulebook.rules import CODE_SPAN, FENCE, Rule, prose_of
from rematch_git.core.rulebook.tasks import Tasks, task_called

_PATH = re.compile(r"(?:\./)?(\.?\w[\w.-]*(?:/[\w.@+-]+)+/?)(?::\d+(?:-\d+)?)?")
_SCRIPT_NAMES = ("build", "check", "dev", "format", "lint", "start", "test", "typecheck")
_PLACEHOLDER = re.compile(
    r"(?i)\.\.|xx|yyyy|nnn|(?<![a-z])(?:foo|bar|baz|my|your|example|name|path/to|new|some|x)(?![a-z])"
    r"|(?-i:My[A-Z])"
)
# The sentence speaks of something that is not meant to be there, or not yet.
_ABSENT = re.compile(
    r"(?i)\be\.g\b|\b(?:for example|such as|like|creates?|created|add|generates?|outputs?"
    r"|writes?|written|saved?|removed|deleted|renamed|moved|no longer|formerly|previously"
    r"|old|legacy|planned|future|will|would|if|optional|never|not|no|don['’]t|avoid"
    r"|instead of|(?:git)?ignored|branch(?:es)?|upstream|import|copy)\b"
)


class Present:
    """What a repository holds."""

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
        """Also below the top, since a section often speaks of one package; or but for its extension."""
        return f"/{path}\n" in self._all or f"/{path}." in self._all

    def lacks(self, path: str, folder: str) -> bool:
        top = path.partition("/")[0]
        rooted = top in self.folders or posixpath.join(folder, top) in self.folders
        # `pkg/log.Error` is a name in a package, and nothing is listed inside a submodule or a link.
        above = [path[: found.start()] for found in re.finditer(r"/|\.(?=[A-Z])", path)]
        is_leaf = any(part in self.paths and part not in self.folders for part in above)
        is_symbol = bool(re.search(r"\.[A-Z]\w*[a-z]\w*$", path)) and self.has(above[-1])
        return rooted and not (self.has(path) or is_leaf or is_symbol)


def missing_paths(rule: Rule, present: Present) -> Iterator[str]:
    """Paths in backticks, outside code blocks, whose top folder exists."""
    for sentence in re.split(r"(?<!e\.g)[.;] ", prose_of(rule.text)):
        if _ABSENT.search(CODE_SPAN.sub("", sentence)):
            continue
        for found in filter(None, map(_PATH.fullmatch, CODE_SPAN.findall(sentence))):
            path = found[1].rstrip("/")
            if not _PLACEHOLDER.search(path) and present.lacks(path, posixpath.dirname(rule.source)):
                yield found[1]


def missing_scripts(rule: Rule, present: Present) -> Iterator[str]:
    sentences = re.split(r"(?<!e\.g)[.;] ", prose_of(rule.text))
    said = [part for part in sentences if not _ABSENT.search(CODE_SPAN.sub("", part))]
    lines = [line for block in FENCE.finditer(rule.text) for line, _ in block_lines(block)]
    for command in [*CODE_SPAN.findall(" ".join(said)), *lines]:
        for part in command.split("&&"):
            words = tuple(part.split())
            if words[:1] == ("cd",) and not present.has(words[-1].strip("./")):
                return  # a build folder or another project, whose tasks we cannot see
            called = task_called(words) if words else None
            if not called or _PLACEHOLDER.search(called[1]) or not present.tasks.lacks(*called):
                continue
            # These two also run any installed program.
            if words[0] not in ("yarn", "bun") or ":" in called[1] or called[1] in _SCRIPT_NAMES:
                yield " ".join(words[: words.index(called[1], 1) + 1])
