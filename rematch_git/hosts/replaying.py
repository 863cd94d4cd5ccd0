"""What a host needs for a replayed run. Its `replay` module follows the `Replaying` protocol."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from rematch_git.hosts import settings_files
from rematch_git.hosts.logins import Login
from rematch_git.hosts.model_access import ModelAccess
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.past_files import PastEdit, PastRead
from rematch_git.shipped_files import HOOKS

Record = dict[str, Any]

_A_DAY = 86_400  # a hook that times out allows the call, so the runner must time out first


@dataclass(frozen=True)
class Stage:
    """The folders of one run. All are thrown away after it."""

    top: Path
    clone: Path
    cwd: Path
    model: str | None
    history: Sequence[Record]  # the cut transcript that it resumes, if any
    without_lesson: Callable[[str], str]
    sandboxed: bool
    objects: Path  # the Git objects that the clone borrows

    @property
    def folder(self) -> Path:
        return self.top / "run"

    @property
    def home(self) -> Path:
        """HOME, as the run sees it."""
        return self.folder / "home" if self.sandboxed else Path.home()

    @property
    def host_folder(self) -> Path:
        """The folder with the login. Only the host can read it, not --setup or --verify."""
        return self.top / "host"

    @property
    def settings(self) -> Path:
        """The run's replacement for the host's settings folder. The host stores its sessions here too."""
        return self.host_folder / "agent"

    @property
    def asks(self) -> Path:
        """The folder for the hook's requests.

        It is outside `folder`, so the agent cannot replace it with a link.
        """
        return self.top / "asks"

    @property
    def replies(self) -> Path:
        return self.top / "replies"

    def model_flag(self) -> list[str]:
        return ["--model", self.model] if self.model else []

    def borrow(self, folder: Path, *patterns: str) -> None:
        """Copy some of the user's rule files, without the lesson."""
        for file in (file for pattern in patterns for file in folder.glob(pattern) if file.is_file()):
            self.write(str(file.relative_to(folder)), self.without_lesson(settings_files.read_text(file)))

    def write(self, name: str, content: str | Record) -> Path:
        path = self.settings / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            content if isinstance(content, str) else json.dumps(content, default=str), encoding="utf-8"
        )
        return path

    def write_history(self, name: str) -> Path:
        return self.write(name, "".join(f"{json.dumps(record)}\n" for record in self.history))

    def hooks(self, *events: str) -> Record:
        """Settings, in Claude Code's shape, that send these events to the runner."""
        words = [sys.executable, "-I", "-S", HOOKS / "hosts" / "replay-gate.py", self.asks, self.replies]
        failure = "{ echo 'rematch: this run is over' >&2; exit 2; }"
        hook = {
            "type": "command",
            "command": f"{shlex.join(map(str, words))} || {failure}",
            "timeout": _A_DAY,
        }
        return {"hooks": {event: [{"hooks": [hook]}] for event in events}}


@dataclass(frozen=True)
class Launch:
    """A command that takes the prompt on standard input."""

    argv: Sequence[str]
    variables: Mapping[str, str] = field(default_factory=dict)


class Replaying(Protocol):
    @property
    def ALLOW(self) -> Record:
        """The reply that lets a call run."""

    @property
    def STOP(self) -> Record | None:
        """The reply that refuses a call and ends the run. Without one, the host is killed while it waits."""

    def access(self, model: str | None) -> ModelAccess:
        """The addresses and variables with which it reaches this model, or its default one."""

    def login(self, model: str | None) -> Login:
        """Return the user's stored login for this model, or an empty one if none is needed."""

    def launch(self, stage: Stage, login: Login) -> Launch:
        """Fill the stage's settings folder, and return the command that starts the host."""

    def keep_login(self, stage: Stage, lent: Login) -> None:
        """If the run renewed the login, hand that back to the user, whose own refresh token is now spent."""

    def transcript(self, stage: Stage) -> Path | None: ...

    def failure(self, output: Output) -> str:
        """What went wrong in a run that ended by itself, where the host says so."""

    def cut(self, records: list[Record]) -> list[Record]:
        """Choose which of the records before a prompt to resume from.

        Old rule files are dropped, as the run gets new ones.
        """

    def touches(self, records: list[Record]) -> Iterator[PastEdit | PastRead]:
        """The edits that succeeded and the reads, in order, with paths as the host has them."""
