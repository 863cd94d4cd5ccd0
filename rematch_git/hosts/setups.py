"""Set a host up for rematch, check that set-up, and borrow the host's model.

Each host's `setup` module knows its own folders and flags. Everything here works at user level.
"""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from rematch_git.base.errors import RematchError
from rematch_git.hosts import HOSTS, host_named, one_shot, settings_files
from rematch_git.hosts.one_shot import Answer, Question, empty_folder
from rematch_git.hosts.skill_file import SkillFile

_VERSION_SECONDS = 20


class Adapter(Protocol):
    """What rematch puts among a host's settings."""

    @property
    def path(self) -> Path: ...
    def install(self, command: Sequence[str]) -> list[str]: ...
    def uninstall(self) -> list[str]: ...
    def command(self) -> list[str] | None:
        """The command that the installed adapter starts; None when it is not installed."""

    def is_current(self, command: Sequence[str]) -> bool:
        """Whether the adapter is what this release would install for that command."""


class Setup(Protocol):
    """A host's `setup` module."""

    PROGRAM: str

    def settings_folder(self) -> Path: ...
    def skills_folder(self) -> Path: ...
    def adapter(self) -> Adapter: ...
    def obstacles(self) -> list[str]:
        """What, in the host's own settings, keeps an installed adapter from working."""

    def ask(self, question: Question) -> Answer: ...


def detected() -> list[str]:
    """The hosts that this user has: the program is on PATH, or its settings folder exists."""
    return [
        host
        for host in HOSTS
        if shutil.which(_setup(host).PROGRAM) or _setup(host).settings_folder().is_dir()
    ]


def install(host: str, command: Sequence[str]) -> list[str]:
    """Make the host run `command hook HOST`. Returns a line for each change."""
    return _setup(host).adapter().install(command)


def uninstall(host: str) -> list[str]:
    """Undo `install` and nothing else. Returns a line for each change."""
    return _setup(host).adapter().uninstall()


def skill_of(host: str) -> SkillFile:
    """The host's copy of the skill that the user calls with `/rematch`."""
    return SkillFile(_setup(host).skills_folder() / "rematch" / "SKILL.md")


def installed(host: str) -> bool:
    """Whether the host has an adapter. Unreadable settings hold none; `diagnose` names them."""
    try:
        return _setup(host).adapter().command() is not None
    except RematchError:
        return False


def is_damaged(host: str) -> bool:
    """Whether the host had an adapter that can no longer be read, as opposed to never having got one."""
    path = place_of(host)
    with suppress(OSError):
        text = path.read_text(encoding="utf-8", errors="replace")
        is_ours = path.stem == "rematch" or re.search(rf'rematch.* hook {host}|"hook",\s*"{host}"', text)
        return bool(is_ours) and not installed(host)
    return False


def command_of(host: str) -> list[str]:
    """The command that the installed adapter starts; empty when there is none."""
    return (_setup(host).adapter().command() or []) if installed(host) else []


def place_of(host: str) -> Path:
    """The file that holds the adapter."""
    return _setup(host).adapter().path


def untested_version(host: str) -> str | None:
    """The version of the program on PATH, if no test has run one with its major number."""
    try:
        with empty_folder() as folder:
            output = one_shot.run(
                [_setup(host).PROGRAM, "--version"], Question("", "", None, _VERSION_SECONDS, folder)
            )
    except RematchError:
        return None
    found = re.search(r"(\d+)\.\d+\.\d+", output.stdout or output.stderr) if output.exit_code == 0 else None
    tested = {version.partition(".")[0] for version in host_named(host).tested}
    return found[0] if found and found[1] not in tested else None


def program_changed(host: str) -> float:
    """Return when the program on PATH was installed. This uses ctime, because npm sets mtime to 1985."""
    executable = shutil.which(_setup(host).PROGRAM)
    return os.path.getctime(executable) if executable else 0.0


def diagnose(host: str, top: Path | None = None) -> list[str]:
    """Why this host's sessions, in the project at `top`, would not reach rematch. Each line has a remedy."""
    setup = _setup(host)
    try:
        return _adapter_problems(host, setup.adapter()) or _project_obstacles(host, top) or setup.obstacles()
    except RematchError as error:
        return [str(error)]


def ask(host: str, system: str, prompt: str, *, model: str | None, timeout: float) -> Answer:
    """One model call through the host and the user's login, without tools, hooks or a stored session."""
    setup = _setup(host)
    with empty_folder() as folder:
        return setup.ask(Question(system, prompt, model, timeout, folder))


def _adapter_problems(host: str, adapter: Adapter) -> list[str]:
    remedy = f"run `rematch init --host {host}`"
    command = adapter.command()
    if command is None:
        return [f"The adapter for {host} is not installed in {adapter.path}: {remedy}."]
    if command and not shutil.which(command[0]):
        return [f"The adapter for {host} starts {command[0]}, which is gone: {remedy}."]
    if not command or not adapter.is_current(command):
        return [f"The adapter for {host} in {adapter.path} is outdated or was edited: {remedy}."]
    return []


def _project_obstacles(host: str, top: Path | None) -> list[str]:
    for path in [top / name for name in host_named(host).project_settings] if top else []:
        with suppress(RematchError):  # the host passes over such a file too
            if (off := settings_files.read_json(path).get("disableAllHooks")) is not None:
                return [f"{path} turns every hook of {host} off: remove `disableAllHooks`."] if off else []
    return []


def _setup(host: str) -> Setup:
    return host_named(host).setup
