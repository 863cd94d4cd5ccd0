"""The predicate: does an entry apply to a session?"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any

from rematch_git.base.words import Vocabulary, stem_phrase

STEMS_NEEDED = 2
INPUTS_READ = 5
_SPELLINGS = 1_000  # of one trigger's braces; `{1..999999999}` would never finish


@dataclass(frozen=True, slots=True)
class Trigger:
    stems: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return a value that is equal for triggers that match the same sessions."""
        return tuple(sorted({stem_phrase(stem) for stem in self.stems})), tuple(sorted(set(self.paths)))

    def __str__(self) -> str:
        parts = [f"stems {', '.join(self.stems)}"] if self.stems else []
        parts += [f"paths {', '.join(self.paths)}"] if self.paths else []
        return "; ".join(parts) or "always"


@dataclass(frozen=True, slots=True)
class Task:
    """What a predicate may look at in a session."""

    vocabulary: Vocabulary
    paths: tuple[str, ...]

    @classmethod
    def of(cls, inputs: list[str], paths: tuple[str, ...]) -> "Task":
        """Build a task from the session's paths, and its human inputs other than corrections."""
        names = [path.rpartition("/")[2] for path in paths]
        return cls(Vocabulary([*inputs[:INPUTS_READ], *names]), paths)


@dataclass(frozen=True, slots=True)
class Match:
    hit: bool
    stems_found: tuple[str, ...]
    stems_missing: tuple[str, ...]
    paths_found: tuple[str, ...]


def match(trigger: Trigger, task: Task) -> Match:
    # Two spellings of one stem are one stem.
    stems = {stem_phrase(stem): stem for stem in trigger.stems}.values()
    found = tuple(stem for stem in stems if stem in task.vocabulary)
    paths = matching_paths(trigger.paths, task.paths)
    hit = len(found) >= min(STEMS_NEEDED, len(stems)) and bool(paths or not trigger.paths)
    return Match(hit, found, tuple(stem for stem in stems if stem not in found), paths)


def matching_paths(globs: tuple[str, ...], paths: Iterable[str]) -> tuple[str, ...]:
    """Return the paths that match the globs. A glob that starts with `!` excludes its files."""
    if not globs:
        return ()
    wanted = _matcher(tuple(glob for glob in globs if not glob.startswith("!")) or ("**",))
    left_out = tuple(glob[1:] for glob in globs if glob.startswith("!"))
    found = tuple(path for path in paths if wanted.match(_composed(path)))
    return (
        tuple(path for path in found if not _matcher(left_out).match(_composed(path))) if left_out else found
    )


def common_start(globs: tuple[str, ...]) -> str:
    """What every path that matches the globs starts with, as far as that is plain from their first words."""
    rooted = [
        glob.removeprefix("./").lstrip("/") if "/" in glob.rstrip("/") else ""
        for glob in globs
        if not glob.startswith("!")
    ]
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*rooted, strict=False))
    shared = "".join(letters[0] for letters in alike)  # a part of a name will do
    return re.split(r"[^A-Za-z\d_./-]", shared)[0].rstrip("/")


def _composed(path: str) -> str:
    """Normalise a path, since macOS can spell an accent in a file name as two characters."""
    return unicodedata.normalize("NFC", path)


@cache
def _matcher(globs: tuple[str, ...]) -> Any:
    """Compile globs.

    As in .gitignore, one without a slash matches at any depth, and a folder matches all in it.
    """
    from wcmatch import glob
    from wcmatch._wcparse import PatternLimitException

    patterns = []
    for pattern in map(_composed, globs):
        body = pattern.rstrip("/")
        rooted = body.removeprefix("./").lstrip("/") if "/" in body else f"**/{body}"
        # In `app/[id]/page.tsx` the brackets are part of the name, so a glob is also read that way.
        for form in {rooted, rooted.replace("[", "\\[")}:
            patterns += [form] if form.endswith("*") else [form, f"{form}/**"]
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX
    try:
        return glob.compile(patterns, flags=flags | glob.BRACE, limit=_SPELLINGS + len(patterns))
    except PatternLimitException:
        return glob.compile(patterns, flags=flags, limit=0)
