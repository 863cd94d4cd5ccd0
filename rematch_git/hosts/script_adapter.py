"""An adapter that is a file of its own: the extension for omp and pi, and the plugin for OpenCode."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import settings_files
from rematch_git.shipped_files import HOOKS

# Every release's adapter starts with these words, which tell it from a file of the user's.
_SIGNATURE = "// rematch adapter"
_COMMAND_LINE = re.compile(r"^const COMMAND = (.*);$", re.MULTILINE)


@dataclass(frozen=True)
class ScriptAdapter:
    template: str
    path: Path

    def install(self, command: Sequence[str]) -> list[str]:
        if self.is_current(command):
            return []
        present = settings_files.read_text(self.path)
        if present and self.command() is None:
            raise RematchError(f"{self.path} was not written by rematch: move it away and try again.")
        settings_files.write_text(self.path, self._script(command))
        return [f"{'Updated' if present else 'Wrote'} {self.path}"]

    def uninstall(self) -> list[str]:
        if self.command() is None:
            return []
        settings_files.remove(self.path)
        return [f"Removed {self.path}"]

    def command(self) -> list[str] | None:
        present = settings_files.read_text(self.path)
        if not present.startswith(_SIGNATURE):
            return None
        line = _COMMAND_LINE.search(present)
        try:
            return [str(word) for word in json.loads(line[1])] if line else []
        except (ValueError, TypeError):
            return []

    def is_current(self, command: Sequence[str]) -> bool:
        return settings_files.read_text(self.path) == self._script(command)

    def _script(self, command: Sequence[str]) -> str:
        template = (HOOKS / "hosts" / self.template).read_text(encoding="utf-8")
        return _COMMAND_LINE.sub(lambda _: f"const COMMAND = {json.dumps(list(command))};", template)
