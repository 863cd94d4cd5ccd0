"""Starting a run's programs in its sandbox, and ending all that they started."""

import contextlib
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import psutil

from rematch_git.core.errors import RematchError
from rematch_git.hosts import sandbox
from rematch_git.hosts.one_shot import Output
from rematch_git.hosts.replaying import Launch, Stage


@dataclass(frozen=True)
class Confined:
    stage: Stage
    scratch: Path
    covers: Mapping[Path, Path]

    @contextlib.contextmanager
    def running(
        self, launch: Launch, box: sandbox.Sandbox | None, stdin: str = ""
    ) -> Iterator[subprocess.Popen[bytes]]:
        if not (program := shutil.which(launch.argv[0])):
            raise RematchError(f"`{launch.argv[0]}` is not on PATH; install it, or choose another --host")
        argv = [os.path.abspath(program), *launch.argv[1:]]
        argv = box.around(argv, self.scratch, self.stage.writable, self.covers) if box else argv
        variables: Mapping[str, str] = {
            **sandbox.environment(self.stage.folder),
            **launch.variables,
            "PWD": str(self.stage.cwd),
        }
        self._stream("in").write_bytes(stdin.encode(errors="replace"))
        with (
            self._stream("in").open("rb") as given,
            self._stream("out").open("wb") as out,
            self._stream("err").open("wb") as err,
        ):
            # In a session of its own, Ctrl-C does not reach it, and so cannot make it let a call through.
            process = subprocess.Popen(
                argv,
                cwd=self.stage.cwd,
                env=variables,
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        try:
            yield process
        finally:
            _end(process)

    def output(self, process: subprocess.Popen[bytes]) -> Output:
        stdout, stderr = (self._stream(name).read_text("utf-8", "replace") for name in ("out", "err"))
        return Output("", stdout, stderr, process.returncode)

    def _stream(self, name: str) -> Path:
        return self.stage.replies / f"std{name}"


def _end(process: subprocess.Popen[bytes]) -> None:
    """Parents first: a host that saw its hook die would go on to make the call."""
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
