"""Run a host's program once, as a plain model call."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError

_LONGEST_CAUSE = 300


@dataclass(frozen=True)
class Question:
    system: str
    prompt: str
    model: str | None
    timeout: float
    # Empty, and removed afterwards. The host runs here, so it finds no project's instructions.
    folder: Path

    def model_flag(self) -> list[str]:
        return ["--model", self.model] if self.model else []

    def without_file_mentions(self) -> "Question":
        """Escape the prompt's `@` signs, for hosts that would send the model any file named as `@path`.

        A prompt quotes transcripts, so each `@` becomes its JSON escape, which models read as `@`.
        """
        return replace(self, prompt=self.prompt.replace("@", "\\u0040"))

    def file(self, name: str, text: str) -> str:
        """The path of a scratch file that holds the text, outside the host's working folder."""
        path = self.folder.parent / name
        path.write_text(text, encoding="utf-8")
        return str(path)


@dataclass(frozen=True)
class Answer:
    text: str
    # Input (cached or not) and output together; 0 when the host reports none.
    tokens: int


@dataclass(frozen=True)
class Output:
    program: str
    stdout: str
    stderr: str
    exit_code: int

    def of_type(self, kind: str) -> list[dict[str, Any]]:
        """The JSON lines of one type."""
        return [event for event in _json_objects(self.stdout) if event.get("type") == kind]

    def answer(self, text: str, tokens: int, error: object = None) -> Answer:
        """The answer, unless the host reported an error, failed, or said nothing."""
        if text.strip() and not error and self.exit_code == 0:
            return Answer(text.strip(), tokens)
        cause = str(
            error or self.stderr[-_LONGEST_CAUSE:].strip() or f"no answer, exit code {self.exit_code}"
        )
        raise RematchError(
            f"The model call through {self.program} failed ({' '.join(cause.split())[:_LONGEST_CAUSE]}): "
            f"check that `{self.program}` is logged in and has this model."
        )


@contextlib.contextmanager
def empty_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="rematch-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "empty")
        folder.mkdir()
        yield folder


def run(argv: Sequence[str], question: Question, variables: Mapping[str, str] | None = None) -> Output:
    """Run the program in the question's folder, with the prompt on stdin."""
    with start(argv, question, variables) as process:
        try:
            stdout, stderr = process.communicate(question.prompt, timeout=question.timeout)
        except subprocess.TimeoutExpired:
            raise too_slow(argv[0], question) from None
        finally:
            kill_tree(process)
    return Output(argv[0], stdout, stderr, process.returncode)


def too_slow(program: str, question: Question) -> RematchError:
    return RematchError(
        f"{program} gave no answer in {question.timeout:g} seconds: retry, or use a faster model."
    )


def start(
    argv: Sequence[str],
    question: Question,
    variables: Mapping[str, str] | None,
    stderr: int = subprocess.PIPE,
) -> subprocess.Popen[str]:
    program = argv[0]
    executable = shutil.which(program)
    if executable is None:
        raise RematchError(f"`{program}` is not on PATH: install it, or choose another model.")
    # Git's hooks export GIT_DIR and the like, which would lead the host back to the repository.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"REMATCH_DISABLE": "1", "PWD": str(question.folder), **(variables or {})}
    try:
        return subprocess.Popen(
            [os.path.abspath(executable), *argv[1:]],
            cwd=question.folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise RematchError(f"Cannot start {executable} ({error.strerror}): reinstall it.") from error


def kill_tree(process: subprocess.Popen[str]) -> None:
    """End a process that still runs, with its descendants: npm's launchers start the host as a child."""
    import psutil  # slow to import, and every host's setup imports this module

    if process.poll() is not None:
        return
    descendants = []
    with contextlib.suppress(psutil.Error):
        descendants = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for descendant in descendants:
        with contextlib.suppress(psutil.Error):
            descendant.kill()


def _json_objects(stdout: str) -> Iterator[dict[str, Any]]:
    # Not splitlines(): JSON strings may hold U+2028 as it is.
    for line in stdout.split("\n"):
        if line.startswith("{"):
            with contextlib.suppress(ValueError):
                yield json.loads(line)
