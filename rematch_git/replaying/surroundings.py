"""What every run can read outside its own folders: the toolchain, and the user's personal rule files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rematch_git.hosts import all_hosts
from rematch_git.hosts.sandbox.toolchain import secrets_on_path, toolchain
from rematch_git.hosts.sandbox.walls import outermost
from rematch_git.replaying.reach import RunReach
from rematch_git.replaying.treatment import Treatment
from rematch_git.rules.files.blocks import includes_in
from rematch_git.store.repository import Repository

_SHARED = (".agents", ".agent")
_IN_SHARED = ("*.md", "rules/**/*.md*", "skills/*/SKILL.md")


class Surroundings:
    def __init__(self, repo: Repository, lesson: Treatment, reach: RunReach, scratch: Path) -> None:
        # The checkout has ignored files such as .env, and .git has remotes' passwords and the journal.
        private = [repo.top.resolve(), repo.data.parent.resolve()]
        named = reach.allowed.paths
        self._programs_and_named = [*toolchain(private), *filter(Path.exists, reach.model.files), *named]
        self._personal: dict[Path, str] = {}
        self.covers: dict[Path, Path] = {}  # for each personal file that states the lesson, a copy without it
        for number, (file, text) in enumerate(_personal_texts()):
            if lesson.is_in(text):
                text = (
                    "" if file.name == "SKILL.md" else lesson.taken_from(text)
                )  # a skill would give it away
                self.covers[file.resolve()] = cover = scratch / f"cover-{number}"
                cover.write_text(text, "utf-8")
            self._personal[file] = text
        self.readable = [*self._programs_and_named, *self._personal]
        self.hidden = outermost(
            [
                path
                for path in (*private, *secrets_on_path(reach.host.setup.PROGRAM))
                if _is_inside(path, self.readable) and not _is_inside(path, named)
            ]
        )

    def furnish(self, home: Path) -> None:
        """Fill a run's empty home with the readable parts of the user's, for programs that look below `~`."""

        def place_of(path: Path) -> Path:
            place = home / path.relative_to(Path.home())
            place.parent.mkdir(parents=True, exist_ok=True)
            return place

        home.mkdir()
        linked = outermost([path for path in self._programs_and_named if Path.home() in path.parents])
        for path in linked:
            place_of(path).symlink_to(path)
        for file, text in self._personal.items():
            # Writing below a link would change the user's own file.
            if Path.home() in file.parents and {file, *file.parents}.isdisjoint(linked):
                place_of(file).write_text(text, "utf-8")


def _is_inside(path: Path, places: Sequence[Path]) -> bool:
    return not {path, *path.parents}.isdisjoint(place.resolve() for place in places)


def _personal_texts() -> Iterator[tuple[Path, str]]:
    """The rule files and skills that a host reads from the user's home, whatever settings it is given."""
    due = [host.setup.settings_folder() / host.instructions.PERSONAL for host in all_hosts()]
    due += [file for name in _SHARED for glob in _IN_SHARED for file in (Path.home() / name).glob(glob)]
    seen = set()
    for file in (Path(os.path.normpath(each)) for each in due):
        with suppress(OSError, ValueError):  # most of what follows an @ names no text file
            if file.is_file() and file not in seen:
                seen.add(file)
                text = file.read_text("utf-8")
                imported = () if file.name == "SKILL.md" else includes_in(text)
                due.extend(file.parent / os.path.expanduser(name) for name in imported)
                yield file, text
