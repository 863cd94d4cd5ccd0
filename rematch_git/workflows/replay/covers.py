"""The user's own rule files and skills, which a host reads from their home whatever settings it is given."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rematch_git.core.replay.treatment import Treatment
from rematch_git.hosts import all_hosts
from rematch_git.hosts.lessons.blocks import includes_in

_SHARED = (".agents", ".agent")
_IN_SHARED = ("*.md", "rules/**/*.md*", "skills/*/SKILL.md")


def covers(lesson: Treatment, folder: Path) -> dict[Path, Path]:
    """For each such file that states the lesson, a copy in `folder` that does not."""
    found = {}
    for number, (file, text) in enumerate(_personal_texts()):
        if lesson.is_in(text):
            found[file] = folder / f"cover-{number}"
            # The rest of a skill would give the lesson away.
            found[file].write_text("" if file.name == "SKILL.md" else lesson.taken_from(text), "utf-8")
    return found


def _personal_texts() -> Iterator[tuple[Path, str]]:
    due = [host.setup.settings_folder() / host.instructions.PERSONAL for host in all_hosts()]
    due += [file for name in _SHARED for glob in _IN_SHARED for file in (Path.home() / name).glob(glob)]
    seen = set()
    for file in due:
        with suppress(OSError, ValueError):  # most of what follows an @ names no text file
            if file.is_file() and (real := file.resolve()) not in seen:
                seen.add(real)
                text = real.read_text("utf-8")
                due.extend(file.parent / os.path.expanduser(name) for name in includes_in(text))
                yield real, text
