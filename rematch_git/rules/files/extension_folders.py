"""Where a host looks for skills, commands and subagents."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rematch_git.hosts.host import Host
from rematch_git.sessions.extensions import ExtensionKind

_SKILLS, _COMMANDS = "*/SKILL.md", "**/*.md"
_Owner = Literal["project", "user"]


def extension_folders(host: Host, top: Path) -> Iterator[tuple[ExtensionKind, _Owner, Path, str]]:
    """Each folder comes with the glob for its files. The project's come first."""
    loading = host.instructions.LOADING
    settings = host.setup.skills_folder().parent
    homes = [settings, *(Path.home() / each for each in loading.home_skill_folders)]
    yield from (("skill", "project", top / each / "skills", _SKILLS) for each in loading.skill_folders)
    yield from (("command", "project", top / each, _COMMANDS) for each in loading.command_folders)
    yield from (("agent", "project", top / each, loading.agent_files) for each in loading.agent_folders)
    yield from (("skill", "user", home / "skills", _SKILLS) for home in dict.fromkeys(homes))
    yield from (("command", "user", settings / each, _COMMANDS) for each in loading.personal_command_folders)
    for each in loading.personal_agent_folders:
        yield "agent", "user", settings / each, loading.agent_files
