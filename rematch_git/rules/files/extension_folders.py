"""Where a host looks for skills, commands and subagents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rematch_git.hosts.host import Host
from rematch_git.sessions.extensions import ExtensionKind

_FOLDERS: dict[ExtensionKind, tuple[str, str]] = {
    "skill": ("skills", "*/SKILL.md"),
    "command": ("commands", "**/*.md"),
    "agent": ("agents", "**/*.md"),
}
_Owner = Literal["project", "user"]


def extension_folders(host: Host, top: Path) -> Iterator[tuple[ExtensionKind, _Owner, Path, str]]:
    """Each folder comes with the glob for its files. The project's come first."""
    loading = host.instructions.LOADING
    homes = [host.setup.skills_folder().parent, *(Path.home() / each for each in loading.home_skill_folders)]
    places: dict[_Owner, list[Path]] = {
        "project": [top / each for each in loading.skill_folders],
        "user": homes,
    }
    for owner, parents in places.items():
        for parent in dict.fromkeys(parents):
            for kind, (name, pattern) in _FOLDERS.items():
                if kind == "skill" or loading.has_commands_and_agents:
                    yield kind, owner, parent / name, pattern
