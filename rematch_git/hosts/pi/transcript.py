"""pi's sessions: where they are kept, and reading one."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rematch_git.core.session import Session
from rematch_git.hosts.pi.entries import Reader
from rematch_git.hosts.records import head, text_of
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import Found, Search, folder_from


def recognises(record: dict[str, Any], path: Path) -> bool:
    if record.get("type") == "session":
        return "id" in record and "cwd" in record
    message = record.get("message")
    return record.get("type") == "message" and isinstance(message, dict) and "role" in message


def read(path: Path) -> Session:
    return Reader(path, "pi").read()


def discover(search: Search) -> Iterator[Found]:
    return search.among(session_files(search, "pi", [Path.home() / ".pi" / "agent" / "sessions"]), origin_of)


def session_files(search: Search, host: str, usual: list[Path]) -> Iterator[Path]:
    """The main sessions in the usual stores, and wherever the variables that pi and omp share moved them."""
    moved = folder_from("PI_CODING_AGENT_DIR", usual[0].parent) / "sessions"
    for store in search.stores(host, [moved, *usual, folder_from("PI_CODING_AGENT_SESSION_DIR", moved)]):
        for child in search.children(store):
            # A folder for each project, unless the user chose the store: then these are subagents' folders.
            if child.suffix == ".jsonl":
                yield child
            elif not os.path.exists(f"{child}.jsonl"):
                yield from search.children(child)


def origin_of(path: Path) -> tuple[str, str]:
    header = next((record for record in head(path) if record.get("type") == "session"), {})
    return "pi", text_of(header.get("cwd"))


STORAGE = LineFiles(recognises, read, discover)
