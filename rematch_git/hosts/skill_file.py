"""The `/rematch` skill in one host's folder of skills.

The file ends with a checksum of its text. A file without the right one was written or edited by the user, so
rematch neither overwrites nor removes it.
"""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.base.hashes import short_hash
from rematch_git.hosts import settings_files
from rematch_git.shipped_files import SKILL

_LAST_LINE = "<!-- `rematch init` keeps this file up to date unless you edit it. Checksum: "


@dataclass(frozen=True)
class SkillFile:
    path: Path

    def install(self, command: Sequence[str]) -> list[str]:
        if self.is_the_users() or self.is_current(command):
            return []
        verb = "Updated" if self.path.exists() else "Wrote"
        settings_files.write_text(self.path, _skill_for(command))
        return [f"{verb} {self.path}"]

    def uninstall(self) -> list[str]:
        if self.is_the_users() or not self.path.exists():
            return []
        settings_files.remove(self.path)
        with suppress(OSError):  # the user keeps other files there
            self.path.parent.rmdir()
        return [f"Removed {self.path}"]

    def is_current(self, command: Sequence[str]) -> bool:
        return settings_files.read_text(self.path) == _skill_for(command)

    def is_the_users(self) -> bool:
        try:
            text = settings_files.read_text(self.path)
        except RematchError:
            return True
        return self.path.exists() and text != _signed(text.rpartition(_LAST_LINE)[0])

    def why_left_alone(self) -> str:
        return (
            f"You wrote or edited {self.path}, so rematch leaves it alone. To get rematch's own /rematch "
            "skill, move that file away and run `rematch init`."
        )


def _skill_for(command: Sequence[str]) -> str:
    return _signed(SKILL.read_text(encoding="utf-8").replace("{command}", shlex.join(command)) + "\n")


def _signed(text: str) -> str:
    return f"{text}{_LAST_LINE}{short_hash(text, 12)} -->\n"
