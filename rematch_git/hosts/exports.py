"""Which exported entries a host reads by itself, so that they are not delivered a second time.

The start hook imports this module and the host's `instructions`, so they use `os.path` and nothing heavier.
Where a host's rules are in doubt, a file counts as unread: a lesson that arrives twice does less harm than
one that never arrives.
"""

from __future__ import annotations

import os
import re

from rematch_git.hosts import host_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    from rematch_git.hosts.hook_protocol import Json
    from rematch_git.hosts.loading import Loading

    class Instructions(Protocol):
        """A host's `instructions` module."""

        @property
        def RIVALS(self) -> tuple[str, ...]:
            """Files at the top of which each hides those after it."""

        @property
        def LOADING(self) -> Loading:
            """How it chooses and loads rule files."""

        @property
        def PERSONAL(self) -> str:
            """The user's own rule file, in the host's settings folder."""

        def read_at(self, top: str, cwd: str, request: Json) -> dict[str, bytes]:
            """By file, what surely reaches an agent that starts in `cwd` and sends the hook this request."""


AGENTS_MD = "AGENTS.md"
CLAUDE_MD = "CLAUDE.md"
SKILLS = ".agents/skills"
CLAUDE_SKILLS = ".claude/skills"
NAME_PREFIX = "rematch-"

_MARKER = rb"\[rematch exported=([a-z0-9_-]+@[0-9a-f]{8}(?:\.\d{1,6})?)\]"
_IMPORT = rb"(?<!\S)@((?:\.\.?/)?(?:AGENTS|CLAUDE)\.md)(?!\S)"
_FENCED = rb"(?ms)^ *(```|~~~).*?^ *\1"


def exported_trials(host: str, top: str, cwd: str, request: Json | None = None) -> list[str]:
    """The exported trials that reach this host when it starts in `cwd`, in the worktree at `top`."""
    if isinstance(seen := (request or {}).get("seen"), list):
        return sorted(_trials_seen(top, list(map(str, seen))))
    by_file = exported_by_file(host, top, cwd, request)
    return sorted({trial for trials in by_file.values() for trial in trials})


def _trials_seen(top: str, seen: list[str]) -> set[str]:
    """`seen` holds the markers and the names of skills that an adapter found in the agent's system prompt."""
    skills = [file for file in skills_in(top, SKILLS, CLAUDE_SKILLS) if file.split(os.sep)[-2] in seen]
    text = b" ".join([" ".join(seen).encode(errors="replace"), *contents(skills).values()])
    return {trial.decode() for trial in re.findall(_MARKER, text)}


def exported_by_file(host: str, top: str, cwd: str, request: Json | None = None) -> dict[str, list[str]]:
    read = host_named(host).instructions.read_at(os.path.realpath(top), os.path.realpath(cwd), request or {})
    return {file: [trial.decode() for trial in re.findall(_MARKER, text)] for file, text in read.items()}


def contents(files: Iterable[str], size: int = -1) -> dict[str, bytes]:
    return {file: _read(file, size) for file in files}


def with_imports(files: list[str]) -> list[str]:
    """The files, and the rule files that they name as `@AGENTS.md`."""
    return files + [
        os.path.join(os.path.dirname(file), name.decode())
        for file in files
        for name in re.findall(_IMPORT, re.sub(_FENCED, b"", _read(file)))
    ]


def skills_in(top: str, *folders: str) -> list[str]:
    return [os.path.join(skill, "SKILL.md") for folder in folders for skill in ours_in(top, folder)]


def ours_in(top: str, folder: str) -> list[str]:
    folder = os.path.join(top, folder)
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(NAME_PREFIX)]
    except OSError:
        return []


def upwards(folder: str, last: str | None = None) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder] if folder in (last, parent) else [folder, *upwards(parent, last)]


def existing(folder: str, names: tuple[str, ...]) -> list[str]:
    return list(filter(os.path.isfile, (os.path.join(folder, name) for name in names)))


def _read(path: str, size: int = -1) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""
