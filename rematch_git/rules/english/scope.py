"""Turns the words of a rule, such as "Go code" or `api/`, into globs for the project's files."""

import re
from collections import Counter
from dataclasses import dataclass, field

from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.lexicon import shape
from rematch_git.rules.spellings import family_of, known
from rematch_git.rules.tasks import Tasks

_PATH = re.compile(r"[\w.*@{},\[\]-]*/[\w.*@{},/\[\]-]*|[\w*.-]*\.(?:[a-z]{1,5}|graphqls?|prisma|pbxproj)")
_RARE = 0.03  # of the source files


@dataclass(frozen=True)
class Scope:
    """The project's contents, and the part of it to which a rule applies. `Scope()` knows of no project."""

    contents: ProjectContents = field(default_factory=lambda: ProjectContents((), Tasks()))
    within: tuple[str, ...] = ()  # globs

    def code(self, program: str = "", language: str = "", folder: str = "") -> tuple[str, ...]:
        """Globs for the source files that a program checks, or all files where that is not known."""
        family = known()["languages"].get(language) or family_of(program)
        by_family = known()["endings"]
        counts = Counter(
            {ending: self.contents.endings[ending] for kin in by_family.values() for ending in kin}
        )
        own = [ending for ending in by_family.get(family or "", ()) if counts[ending]]
        common = [ending for ending, count in counts.items() if count > _RARE * counts.total()]
        endings = own if own and family != "other-programs" else common
        if language:
            endings = own or list(by_family[family or ""])
        files = (
            "**"
            if not endings
            else f"**/*.{endings[0]}"
            if not endings[1:]
            else f"**/*.{{{','.join(endings)}}}"
        )
        places = [f"{folder}/**"] if folder else [glob for glob in self.within if glob[0] != "!"] or ["**"]
        return tuple(place.removesuffix("**") + files if place.endswith("**") else place for place in places)

    def glob(self, code: str) -> str | None:
        """The glob for a piece of code, if it is a path. One that is not at the top may be in any folder."""
        path = code.removeprefix("./")
        if not _PATH.fullmatch(code) or path.startswith(("/", "..", "@")) or not path:
            return None
        is_below = "/" in path.rstrip("/") and path[0] != "*" and self.contents.paths
        return f"**/{path}" if is_below and path.partition("/")[0] not in self.contents.paths else path


def language_in(text: str) -> str:
    found = shape("language").search(text)
    return found[0] if found else ""
