"""A project's named tasks: package scripts, Make targets, and their kin."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_TARGET = re.compile(r"(?m)^@?([^\s:#=][^:#=\n]*?)\s*::?(?![=:])([^\n#]*).*((?:\n[ \t]+.*)*)")
_MISE_FILE = re.compile(r"(?:^|/)(?:\.?mise-tasks|\.?mise/tasks)/(.+?)(?:/_default)?(?:\.\w+)?$")
ANY = "*"  # as a task's name, it says that the runner has further tasks which cannot be listed


@dataclass(frozen=True, slots=True)
class Tasks:
    """The shell text that each task runs, by runner and name. `npm` stands for all package managers.

    For a task that is defined below the top folder, only the name is kept.
    """

    by_runner: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @classmethod
    def read(cls, files: Iterable[str], text_of: Callable[[str], str]) -> "Tasks":
        found: dict[str, dict[str, str]] = {}
        for file in sorted(filter(holds_tasks, files), key=lambda name: name.count("/")):
            runner = _runner(file)
            try:
                tasks = dict(_tasks(runner, file, text_of(file)))
            except (ValueError, AttributeError, TypeError):  # a file that its own runner would refuse
                tasks = {ANY: ""}
            is_top = "/" not in file or runner == "mise"
            for name, body in tasks.items():
                found.setdefault(runner, {}).setdefault(name, body if is_top else "")
        return cls(found)

    def lacks(self, runner: str, name: str) -> bool:
        """Whether all of the runner's tasks are known, and none has this name."""
        known = self.by_runner.get(runner)
        return bool(known and ANY not in known and name not in known)


def task_called(words: tuple[str, ...]) -> tuple[str, str] | None:
    """The runner and the task of a command that surely names one. `yarn build` may also start a program."""
    program, *rest = words
    if program in (*PACKAGE_MANAGERS, "mise") and rest[:1] in (["run"], ["run-script"]):
        rest = rest[1:]
    elif program not in ("make", "just"):
        return None
    if not rest or not re.fullmatch(r"\w[\w:-]*", rest[0]):
        return None
    return ("npm" if program in PACKAGE_MANAGERS else program), rest[0]


def holds_tasks(file: str) -> bool:
    # The first test only saves time, in a repository of 100,000 files.
    is_likely = file.lower().endswith(("file", ".json", ".mk")) or "mise" in file.lower()
    return is_likely and bool(_runner(file)) and "node_modules/" not in file


def _runner(file: str) -> str:
    name = posixpath.basename(file).lower()
    if name == "package.json":
        return "npm"
    if name in ("makefile", "gnumakefile") or name.endswith(".mk"):
        return "make"
    if name in ("justfile", ".justfile"):
        return "just"
    return "mise" if name in ("mise.toml", ".mise.toml") or _MISE_FILE.search(file) else ""


def _tasks(runner: str, file: str, text: str) -> Iterator[tuple[str, str]]:
    if runner == "npm":
        yield from ((name, str(body)) for name, body in json.loads(text or "{}").get("scripts", {}).items())
    elif runner != "mise":
        yield from _targets(runner, text)
    elif script := _MISE_FILE.search(file):
        yield script[1].replace("/", ":"), text
    else:
        settings = tomllib.loads(text)
        if "task_config" in settings:
            yield ANY, ""
        for name, task in settings.get("tasks", {}).items():
            table = task if isinstance(task, dict) else {"run": task}
            body = [
                *(f"mise run {other}" for other in _strings(table.get("depends"))),
                *_strings(table.get("run")),
            ]
            yield from ((alias, "\n".join(body)) for alias in (name, *_strings(table.get("alias"))))


def _targets(runner: str, text: str) -> Iterator[tuple[str, str]]:
    text = text.replace("\\\n", " ")
    if re.search(r"(?m)^(?:-?include|import|mod|alias)\b", text):
        yield ANY, ""
    if runner == "just":  # the defaults of a recipe's parameters
        text = re.sub(r"(?m)^(@?[\w-]+) [^:\n]*:(?!=)", r"\1:", text)
    for names, needs, recipe in _TARGET.findall(text):
        lines = [line.strip().lstrip("@-").replace("$(MAKE)", "make") for line in recipe.splitlines()]
        body = "\n".join([*(f"{runner} {need}" for need in needs.split()), *lines])
        yield from (
            (ANY if re.search(r"\$|^%$|[\w-]%|%[\w-]", name) else name, body) for name in names.split()
        )


def _strings(value: Any) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
