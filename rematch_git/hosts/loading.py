"""The ways in which hosts differ when they load rule files. `rules/files/loading.py` applies them to a tree.

The start hook imports this module, so it imports nothing heavy.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Settings = Sequence[Mapping[str, Any]]  # the host's settings files; a later one outranks an earlier one


class Loading:
    """Each host's `instructions` module has a `LOADING` of a subclass, which overrides what differs."""

    rivals: tuple[str, ...] = ()  # files in one folder, of which each hides those after it
    most_hops = 0  # how far it follows `@path` from one file to the next
    asks_to_leave = False  # it asks the user before it follows one out of the folder where it started
    files_above: tuple[str, ...] = ()  # those that it also looks for in the folders above the repository
    stays_in_home = False  # it looks above only within the user's home folder
    reads_below = False  # it loads a subfolder's files once the agent works on a file there
    strips_notes = False  # it removes front matter, and HTML comments that stand on their own lines
    scope_fields: tuple[str, ...] = ()  # front matter with globs, for which alone a file is loaded
    personal_settings: tuple[str, ...] = ()  # in its settings folder
    project_settings: tuple[str, ...] = ()
    local_settings: tuple[str, ...] = ()  # in the project, but not shared through Git
    skill_folders: tuple[str, ...] = ()  # the project's folders in which it reads `skills/`
    home_skill_folders: tuple[str, ...] = ()  # the same in the home folder
    command_folders: tuple[str, ...] = ()  # the project's folders of commands that it describes to the model
    personal_command_folders: tuple[str, ...] = ()  # in its settings folder
    agent_folders: tuple[str, ...] = ()  # the project's folders of subagents
    personal_agent_folders: tuple[str, ...] = ()  # in its settings folder
    agent_files = "**/*.md"
    server_files: tuple[str, ...] = ()  # the project's files that list MCP servers
    personal_server_files: tuple[str, ...] = ()  # in its settings folder
    servers_key = "mcpServers"
    shows_calls = False  # rematch can tell from its transcripts which subagents and servers were called

    def rule_files(self, present: Sequence[str], at_start: Sequence[str], version: str) -> list[str]:
        """Which of a folder's files it loads. `at_start` are the files where it started, and above."""
        return [name for name in self.rivals if name in present][:1]

    def era(self, version: str) -> int:
        """The same number for all versions that load the same files."""
        return 0

    def personal_files(self, folder: str) -> list[str]:
        """Globs for the user's own rule files, given the host's settings folder."""
        return []

    def waits_to_be_asked(self, name: str, fields: Mapping[str, Any]) -> bool:
        """Whether a file's front matter leaves it to the agent to open the file."""
        return False

    def added(self, settings: Settings) -> list[str]:
        """Globs, from the top of the repository, for the files that its settings add."""
        return []

    def stand_ins(self, settings: Settings) -> list[str]:
        """Files at the top, of which it loads the first that exists if it finds none of its own."""
        return []

    def excluded(self, settings: Settings) -> list[str]:
        """Globs for the absolute paths of the files that its settings leave out."""
        return []

    def most_bytes(self, settings: Settings) -> int | None:
        """The size at which it cuts the project's files, taken together."""
        return None

    def memory_file(self, folder: str, checkout: str, settings: Settings) -> str | None:
        """The path of the notes that the host keeps about the project, and loads in every session."""
        return None

    def memory_loaded(self, text: str) -> str:
        """The part of those notes that it loads."""
        return text


def is_older(version: str, than: tuple[int, ...]) -> bool:
    """An unknown version is taken for the newest."""
    numbers = tuple(map(int, re.findall(r"\d{1,9}", version)[: len(than)]))
    return bool(numbers) and numbers < than


def setting(settings: Settings, key: str) -> Any:
    return next((each[key] for each in reversed(settings) if key in each), None)


def listed(settings: Settings, key: str) -> list[str]:
    """A list of strings to which every settings file adds."""
    lists = (each[key] for each in settings if isinstance(each.get(key), list))
    return [item for items in lists for item in items if isinstance(item, str)]
