"""Copilot CLI's sessions: a folder for each, with one file of events that holds its subagents' too."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rematch_git.hosts.copilot.events import FAMILIES, Reader
from rematch_git.hosts.copilot.hooks import EVENTS, home
from rematch_git.hosts.records import head, text_of
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import Found, Search
from rematch_git.sessions.session import Session


def recognises(record: dict[str, Any], path: Path) -> bool:
    family, dot, _ = text_of(record.get("type")).partition(".")
    return bool(dot) and family in FAMILIES and "parentId" in record and isinstance(record.get("data"), dict)


def read(path: Path) -> Session:
    return Reader(path).read()


def discover(search: Search) -> Iterator[Found]:
    stores = search.stores("copilot", [Path(home(), "session-state")])
    return search.among(
        (folder / EVENTS for store in stores for folder in search.children(store)), _origin_of
    )


def _origin_of(path: Path) -> tuple[str, str]:
    start = next((record.get("data") for record in head(path) if record.get("type") == "session.start"), None)
    # Copilot leaves an agent running after a session, to update its memory. That is no session of the user's.
    if not isinstance(start, dict) or start.get("detachedFromSpawningParentSessionId"):
        return "copilot", ""
    context = start.get("context")
    return "copilot", text_of(context.get("cwd")) if isinstance(context, dict) else ""


STORAGE = LineFiles(recognises, read, discover)
