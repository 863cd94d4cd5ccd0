"""pi's sessions: where they are kept, and reading one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rematch_git.core.session import Session
from rematch_git.hosts.pi.entries import Reader
from rematch_git.hosts.records import head
from rematch_git.hosts.stores import Found, Search, folder_from, stamp_of


def recognises(record: dict[str, Any], path: Path) -> bool:
    if record.get("type") == "session":
        return "id" in record and "cwd" in record
    message = record.get("message")
    return record.get("type") == "message" and isinstance(message, dict) and "role" in message


def read(path: Path) -> Session:
    return Reader(path, "pi").read()


def stamp(path: Path) -> str:
    return stamp_of([path])


def discover(search: Search) -> Iterator[Found]:
    return search.among("pi", session_files(search, [Path.home() / ".pi" / "agent" / "sessions"]), cwd_of)


def session_files(search: Search, stores: list[Path]) -> Iterator[Path]:
    """The main sessions in `stores`, and wherever the variables that pi and omp share have moved them."""
    moved = folder_from("PI_CODING_AGENT_DIR", stores[0].parent) / "sessions"
    for store in dict.fromkeys([*stores, moved]):
        for project in search.children(store):
            yield from search.children(project)
    yield from search.children(folder_from("PI_CODING_AGENT_SESSION_DIR", stores[0]))


def cwd_of(path: Path) -> object:
    return next((record.get("cwd") for record in head(path) if record.get("type") == "session"), None)
