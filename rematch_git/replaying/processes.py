"""Starting a run's programs in its sandbox, and ending all that they started."""

import contextlib
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

import psutil

from rematch_git.base.errors import RematchError
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.replaying import Launch, Stage
from rematch_git.hosts.sandbox.proxy import Address, Proxy
from rematch_git.hosts.sandbox.variables import environment, users_proxies
from rematch_git.hosts.sandbox.walls import Walls, Wrapped
from rematch_git.replaying.reach import RunReach
from rematch_git.replaying.surroundings import Surroundings


class RunPart(Enum):
    """The three programs of a run."""

    SETUP = auto()  # the user's own command, before the agent has written anything: it has the open network
    HOST = auto()  # only this one has the login and the model
    VERIFY = auto()  # it runs what the agent wrote, so it reaches only the hosts that the user allowed


@dataclass(frozen=True)
class Confined:
    stage: Stage
    reach: RunReach
    surroundings: Surroundings
    refused: list[Address] = field(default_factory=list)  # the connections that the sandbox did not make

    @contextlib.contextmanager
    def running(self, launch: Launch, part: RunPart, stdin: str = "") -> Iterator[subprocess.Popen[bytes]]:
        if not (program := shutil.which(launch.argv[0])):
            raise RematchError(f"`{launch.argv[0]}` is not on PATH; install it, or choose another --host")
        self._stream("in").write_bytes(stdin.encode(errors="replace"))
        with (
            self._wrapped([os.path.abspath(program), *launch.argv[1:]], part) as wrapped,
            self._stream("in").open("rb") as given,
            self._stream("out").open("wb") as out,
            self._stream("err").open("wb") as err,
        ):
            # In a session of its own, Ctrl-C does not reach it, and so cannot make it let a call through.
            process = subprocess.Popen(
                wrapped.argv,
                cwd=self.stage.cwd,
                env={**self._variables(part), **launch.variables, **wrapped.variables},
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
                pass_fds=[each.fileno() for each in wrapped.inherited],
            )
            try:
                yield process
            finally:
                _end(process)

    @contextlib.contextmanager
    def _wrapped(self, argv: list[str], part: RunPart) -> Iterator[Wrapped]:
        if not (box := self.reach.box):
            yield Wrapped(argv)
            return
        stage, around = self.stage, self.surroundings
        readable, writable = [*around.readable, stage.objects], [stage.folder, stage.clone]
        if part is RunPart.HOST:
            readable.append(stage.replies)
            writable += [stage.host_folder, stage.asks]
        proxy = Proxy(self.reach.addresses if part is RunPart.HOST else self.reach.allowed.addresses)
        walls = Walls(
            readable, writable, around.hidden, around.covers, None if part is RunPart.SETUP else proxy
        )
        try:
            with box.around(argv, walls) as wrapped:
                yield wrapped
        finally:
            proxy.close()
            self.refused.extend(proxy.refused)

    def _variables(self, part: RunPart) -> dict[str, str]:
        return {
            **environment(self.stage.folder),
            **(users_proxies() if part is RunPart.SETUP or not self.reach.box else {}),
            **(self.reach.model.variables if part is RunPart.HOST else {}),
            **self.reach.allowed.values(),
            "HOME": str(self.stage.home),
            "PWD": str(self.stage.cwd),
        }

    def output(self, process: subprocess.Popen[bytes]) -> Output:
        stdout, stderr = (self._stream(name).read_text("utf-8", "replace") for name in ("out", "err"))
        return Output("", stdout, stderr, process.returncode)

    def _stream(self, name: str) -> Path:
        return self.stage.replies / f"std{name}"


def _end(process: subprocess.Popen[bytes]) -> None:
    """Kill a process and its descendants, parents first.

    A host whose hook died first would go on to make the call.
    """
    family = []
    with contextlib.suppress(psutil.Error):
        family = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
    for end in (psutil.Process.suspend, psutil.Process.kill):
        for member in family:
            with contextlib.suppress(psutil.Error):
                end(member)
    with contextlib.suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
