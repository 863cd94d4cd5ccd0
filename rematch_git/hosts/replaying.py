"""What a host needs for a replayed run. Its `replay` module follows the `Replaying` protocol."""

import json
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from rematch_git.core.replay.restoring import PastEdit, Sight
from rematch_git.hosts import settings_files
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.records import value_of
from rematch_git.shipped_files import HOOKS

Record = dict[str, Any]

_A_DAY = 86_400  # a hook that times out lets the call through, so the runner's own limit must come first


@dataclass(frozen=True)
class Stage:
    """The folders of one run. All are thrown away after it."""

    top: Path
    clone: Path
    cwd: Path
    model: str | None
    history: Sequence[Record]  # the cut transcript that it resumes, if any
    without_lesson: Callable[[str], str]

    @property
    def folder(self) -> Path:
        return self.top / "run"

    @property
    def settings(self) -> Path:
        """Stands in for the host's settings folder, so that its sessions land here too."""
        return self.folder / "host" / "agent"

    @property
    def asks(self) -> Path:
        """Not in `folder`, where the agent could put a link in its place and have rematch empty that."""
        return self.top / "asks"

    @property
    def replies(self) -> Path:
        return self.top / "replies"

    @property
    def writable(self) -> list[Path]:
        return [self.folder, self.asks, self.clone]

    def model_flag(self) -> list[str]:
        return ["--model", self.model] if self.model else []

    def borrow(self, folder: Path, *patterns: str) -> None:
        """Copy some of the user's settings, without the lesson."""
        for file in (file for pattern in patterns for file in folder.glob(pattern) if file.is_file()):
            text = settings_files.read_text(file)
            self.write(
                str(file.relative_to(folder)), text if file.suffix == ".json" else self.without_lesson(text)
            )

    def borrow_login(self, file: Path) -> None:
        """With its time, which tells `keep_login_file` whether the run wrote to it."""
        if file.is_file():
            self.settings.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, self.settings)

    def write(self, name: str, content: str | Record) -> Path:
        path = self.settings / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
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
    def OWN_SANDBOX(self) -> bool:
        """Whether it confines its agent's commands and edits by itself."""

    @property
    def ALLOW(self) -> Record:
        """The reply that lets a call run."""

    @property
    def STOP(self) -> Record | None:
        """The reply that refuses a call and ends the run. Without one, the host is killed while it waits."""

    def launch(self, stage: Stage) -> Launch:
        """Fill the stage's settings folder."""

    def keep_login(self, stage: Stage) -> None:
        """Hand a login that the run renewed back to the user, whose own may have lapsed by that."""

    def transcript(self, stage: Stage) -> Path | None: ...

    def failure(self, output: Output) -> str:
        """What went wrong in a run that ended by itself, where the host says so."""

    def reads(self, command: str, cwd: str) -> tuple[str, ...]:
        """The files that a shell command reads, for a host that has no tool to read with."""

    def cut(self, records: list[Record]) -> list[Record]:
        """Of the records before a prompt, those to resume from. Rule files are given anew."""

    def touches(self, records: list[Record]) -> Iterator[PastEdit | Sight]:
        """The edits that succeeded and the reads, in order, with paths as the host has them."""


def keep_login_file(copy: Path, own: Path) -> None:
    """The agent could have written the copy, so it must have the shape of the user's, and be the newer."""
    if (
        not (own.is_file() and copy.is_file())
        or copy.is_symlink()
        or copy.stat().st_mtime <= own.stat().st_mtime
    ):
        return
    if is_renewal(own.read_bytes(), copy.read_bytes()):
        settings_files.write_text(own, settings_files.read_text(copy))


def is_renewal(old: bytes | str, new: bytes | str) -> bool:
    """Whether only a login that can lapse has changed, and has lost nothing."""
    was, now = value_of(old), value_of(new)

    def follows(was: Any, now: Any) -> bool:
        if not isinstance(was, dict) or not isinstance(now, dict):
            return bool(was == now)
        if any(key.startswith("refresh") for key in was):
            return all(now.get(key) for key in was if was[key])
        return all(key == "last_refresh" or follows(was.get(key), now.get(key)) for key in {*was, *now})

    return was != now and follows(was, now)
