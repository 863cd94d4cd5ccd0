"""Codex's sessions: where they are kept, and gathering the files that make up one.

A rewind starts a second file for the same thread, a fork refers to its origin's file, and a subagent has a
file of its own. Each is named `rollout-<time>-<thread id>[_<rewind id>].jsonl`, in a folder for its day.
Codex compresses old ones, and adds `.zst` to their names.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts.codex.conversation import Reader
from rematch_git.hosts.codex.header import Header, header_of, is_bare_header
from rematch_git.hosts.records import COMPRESSED, LINE_SUFFIXES
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import Found, Search, folder_from
from rematch_git.hosts.thread import with_subagents
from rematch_git.sessions.session import Session

_STORES = ("sessions", "archived_sessions")
_LINE_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class _Neighbours:
    """The rollouts in the store that a file is in or, outside a store, in its folder."""

    def __init__(self, path: Path) -> None:
        self._folders = list(path.absolute().parents)[:4]

    @cached_property
    def _files(self) -> list[str]:
        home = next((folder.parent for folder in self._folders if folder.name in _STORES), None)
        return list(_rollouts(home)) if home else _rollouts_in(str(self._folders[0]))

    def of(self, thread_id: str) -> list[Path]:
        named = (Path(file) for file in self._files if thread_id in file) if _ID.fullmatch(thread_id) else ()
        # A name's time is local and in whole seconds, whereas the ids that follow it sort by age.
        return sorted((file for file in named if thread_id in file.name), key=lambda f: _ID.findall(f.name))


def recognises(record: dict[str, Any], path: Path) -> bool:
    wrapped = record.get("type") in _LINE_TYPES and isinstance(record.get("payload"), dict)
    return wrapped or is_bare_header(record)


def read(path: Path) -> Session:
    return _read(path, _Neighbours(path), set())


def _read(path: Path, neighbours: _Neighbours, seen: set[str], *, subagent: bool = False) -> Session:
    files = _thread_files(path, neighbours)
    header = header_of(files[0])
    seen.add(header.id)
    subagent = subagent or header.parent is not None
    reader = Reader(subagent=subagent)
    skipped = [] if subagent else _read_origin(reader, header, neighbours, {header.id})
    for file in files:
        notes = reader.read(file, header_of(file))
        skipped += notes if len(files) == 1 else [f"{file.name}, {note}" for note in notes]
    # What a subagent was given of its parent's history is in the parent's thread already.
    events = tuple(event for event in reader.events() if not (subagent and event.inherited))
    session = Session(
        "codex", header.id, header.cwd, events, header.branch, header.parent, tuple(skipped), header.version
    )
    # Agents also message their parents and siblings, which are not theirs to add.
    children = [child for child in dict.fromkeys(reader.tools.subagents) if child not in seen]
    seen.update(children)
    files = [file for child in children for file in neighbours.of(child)[:1]]
    return with_subagents(session, files, lambda file: _read(file, neighbours, seen, subagent=True))


def _read_origin(reader: Reader, header: Header, neighbours: _Neighbours, seen: set[str]) -> list[str]:
    """Read the history that a fork refers to. It shows what was loaded before the fork."""
    if not header.base:
        return []
    files = neighbours.of(header.base)
    if not files or header.base in seen:
        return [f"earlier history left out: the first file of thread {header.base[:40]} was not found"]
    try:
        notes = _read_origin(reader, header_of(files[0]), neighbours, seen | {header.base})
        for file in files:
            reader.read(file, header_of(file), end=header.base_end)
    except (OSError, RematchError) as error:
        notes = [f"earlier history left out: {error}"]
    reader.inherit()
    return notes


def _thread_files(path: Path, neighbours: _Neighbours) -> list[Path]:
    """Return all files of this thread. A copy under another name is read by itself."""
    files = neighbours.of(_thread_in(path.name))
    if path.absolute() not in files:
        return [path]
    # While Codex packs or unpacks a file, both are there, and the plain one is never behind.
    plain = {file.name for file in files if file.suffix != COMPRESSED}
    return list({file.name: file for file in files if file.stem not in plain}.values())


def _thread_in(name: str) -> str:
    found = _ID.search(name)
    return found[0] if found else name


def _other_files(path: Path) -> list[Path]:
    """Return the thread's other files.

    Subagents' files are not needed, since the parent's changes when one ends.
    """
    files = _thread_files(path, _Neighbours(path)) if _is_rollout(path.name) else []
    return [file for file in files if file.name != path.name]


def discover(search: Search) -> Iterator[Found]:
    stores = search.stores("codex", [_home() / name for name in _STORES])
    files = (file for store in stores for file in _tree(search, store, depth=3))
    threads: dict[str, Found] = {}
    for found in search.among(files, _origin_of):
        first = threads.setdefault(thread := _thread_in(Path(found.source).name), found)
        threads[thread] = replace(first, modified=max(first.modified, found.modified))
    return iter(threads.values())


def locate(session_id: str) -> str | None:
    files = _Neighbours(_home() / "sessions" / "any").of(session_id)
    return str(files[0]) if files else None


def _tree(search: Search, folder: Path, depth: int) -> Iterator[Path]:
    for child in search.children(folder):
        if child.name.startswith("rollout-"):
            yield child
        elif depth:
            yield from _tree(search, child, depth - 1)


def _origin_of(path: Path) -> tuple[str, str]:
    header = header_of(path)
    return "codex", "" if header.parent else header.cwd


def _home() -> Path:
    return folder_from("CODEX_HOME", Path.home() / ".codex")


def _rollouts(home: Path) -> Iterator[str]:
    for store in _STORES:
        for folder, _, names in os.walk(home / store):
            yield from (f"{folder}{os.sep}{name}" for name in names if _is_rollout(name))


def _rollouts_in(folder: str) -> list[str]:
    _, _, names = next(os.walk(folder), ("", [], []))
    return [os.path.join(folder, name) for name in names if _is_rollout(name)]


def _is_rollout(name: str) -> bool:
    return name.startswith("rollout-") and name.endswith(LINE_SUFFIXES)


STORAGE = LineFiles(recognises, read, discover, locate, companions=_other_files)
