"""Looking up what a project's own scripts and tasks run, so that `pnpm test` counts as running `vitest`.

The files are read when a call is recorded. Nothing in them is run.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from msgspec import structs

from rematch_git.base.masking import masked
from rematch_git.rules.tasks import Tasks
from rematch_git.sessions.meanings import layers, script_called
from rematch_git.sessions.options import Words, reading_of
from rematch_git.sessions.results import is_side_program
from rematch_git.sessions.shell import base_name, commands_in
from rematch_git.sessions.steps import ToolCall

_TASK_FILES = {
    "npm": ("package.json",),
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "mise": ("mise.toml", ".mise.toml"),
}
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks")
_OTHER_PACKAGE = frozenset({"-F", "--filter", "--workspace", "workspace"})
_MISE_DEPENDS = re.compile(r"(?m)^# ?\[?MISE\]? depends ?=(.*)")
_LARGEST_FILE = 200_000
_MOST_LINES = 60

_Body = Callable[[str, str, str, str], str]


def with_script_bodies(call: ToolCall) -> ToolCall:
    """The call with the commands that its scripts and tasks run."""
    return _with_bodies(call, _body)


def all_with_script_bodies(calls: Iterable[ToolCall]) -> tuple[ToolCall, ...]:
    """The same for calls that are recorded together. Each script is looked up only once."""
    body = cache(_body)
    return tuple([_with_bodies(call, body) if call.commands else call for call in calls])


def _with_bodies(call: ToolCall, body: _Body) -> ToolCall:
    found = []
    for index, command in enumerate(call.commands or ()):
        where = call.places[index] if call.places else call.where
        if where.worktree and where.folder is not None and any(_bodies_asked(command.words)):
            found += [(index, words) for words in _lines(where.worktree, where.folder, command.words, body)]
    return structs.replace(call, scripted=tuple(found)) if found else call


def _lines(top: str, folder: str, typed: Words, body: _Body) -> list[Words]:
    """The commands of the scripts that `typed` calls, and of those that they call in turn."""
    lines = [typed]
    for words in lines:
        for runner, name in _bodies_asked(words) if len(lines) < _MOST_LINES else ():
            lines += [each for each in _commands(body(top, folder, runner, name)) if each not in lines]
    return lines[1:_MOST_LINES]


@lru_cache(maxsize=20_000)
def _bodies_asked(typed: Words) -> tuple[tuple[str, str], ...]:
    """Each task that a command names, with its runner. A shell script has no runner."""
    return tuple(each for layer in layers(typed) for each in _named_by(layer.words))


def _named_by(words: Words) -> Iterator[tuple[str, str]]:
    program = base_name(words[0])
    if called := script_called(words):
        # With a filter, the script is another package's.
        if not reading_of(words).dry and _OTHER_PACKAGE.isdisjoint(word.partition("=")[0] for word in words):
            yield from (("npm", f"{moment}{called[0]}") for moment in ("pre", "", "post"))
    elif program in _TASK_FILES and program != "npm":
        reading = reading_of(words)
        names = [name for name in reading.operands if "=" not in name and (program, name) != ("mise", "run")]
        if not reading.dry and reading.names.isdisjoint({"-f", "--file", "--justfile"}):
            yield from ((program, name) for name in (names if program == "make" else names[:1]))
    elif program.endswith((".sh", ".bash")) and not reading_of(words).dry:
        yield "", words[0]


def _body(top: str, folder: str, runner: str, name: str) -> str:
    """Make looks only in its folder. The other runners also look in the folders above it."""
    if not runner:
        return _text(top, os.path.join(top, folder, name))
    for place in _folders_upwards(top, folder)[: 1 if runner == "make" else None]:
        for file in _TASK_FILES[runner]:
            if text := _text(top, f"{place}/{file}"):
                if name in (tasks := _tasks(file, text).by_runner.get(runner, {})):
                    return tasks[name]
                if runner != "mise":
                    return ""
        for tasks_folder in _MISE_FOLDERS if runner == "mise" else ():
            path = os.path.join(place, tasks_folder, name.replace(":", "/"))
            if text := _text(top, path) or _text(top, f"{path}/_default"):
                needed = re.findall(r'"([^"]+)"', " ".join(_MISE_DEPENDS.findall(text)))
                return "".join(f"mise run {other}\n" for other in needed) + text
    return ""


@lru_cache(maxsize=1_000)
def _folders_upwards(top: str, folder: str) -> tuple[str, ...]:
    here = Path(top, folder)
    return tuple(map(str, (here, *here.parents[: len(Path(folder).parts)])))


def _text(top: str, path: str) -> str:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return _read(top, path, status.st_mtime_ns) if status.st_size <= _LARGEST_FILE else ""


@lru_cache(maxsize=1_000)
def _read(top: str, name: str, _modified: int) -> str:
    """Only a plain file inside the worktree is read."""
    path = Path(name)
    try:
        is_inside = path.resolve().is_relative_to(os.path.realpath(top))
        return path.read_text("utf-8-sig", "replace") if is_inside and path.is_file() else ""
    except OSError:
        return ""


@lru_cache(maxsize=1_000)
def _tasks(file: str, text: str) -> Tasks:
    return Tasks.read([file], lambda _: text)


@lru_cache(maxsize=1_000)
def _commands(body: str) -> tuple[Words, ...]:
    """Leaves out Git's commands: a release script's `git push` is not the agent's own."""
    body = masked(body)
    commands = commands_in(body)
    if commands is None:  # a recipe may have lines in its runner's own language
        commands = tuple(each for line in body.splitlines()[:_MOST_LINES] for each in commands_in(line) or ())
    wanted = (each for each in commands if not is_side_program(each) and each.program not in ("git", "gh"))
    return tuple(dict.fromkeys(tuple(each.expanded(word)[0] for word in each.words) for each in wanted))
