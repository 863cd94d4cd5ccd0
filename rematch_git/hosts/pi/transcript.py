"""pi's sessions: where they are kept, and reading one."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts import settings_files
from rematch_git.hosts.pi.entries import Reader, id_in
from rematch_git.hosts.records import head, text_of
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import Found, Search, folder_from
from rematch_git.hosts.thread import with_subagents
from rematch_git.sessions.session import Session

_NAME = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+Z_")


def recognises(record: dict[str, Any], path: Path) -> bool:
    if record.get("type") == "session":
        return "id" in record and "cwd" in record
    message = record.get("message")
    return record.get("type") == "message" and isinstance(message, dict) and "role" in message


def read(path: Path) -> Session:
    """Read a session. pi has no subagents itself, but an extension stores some in a folder named like the
    parent's file.
    """
    for folder in path.absolute().parents[:3]:
        if _NAME.match(folder.name) and os.path.isfile(f"{folder}.jsonl"):
            return replace(Reader(path, "pi", subagent=True).read(), parent=id_in(folder.name))
    files = sorted(path.with_suffix("").rglob("*.jsonl")) if _NAME.match(path.name) else []
    return with_subagents(Reader(path, "pi").read(), files, _own_work)


def _own_work(path: Path) -> Session:
    """Read a subagent's file, without the events copied from its parent.

    A file that is only a log gives no events.
    """
    if not origin_of(path)[1]:
        return Session("pi", "", "", ())
    session = Reader(path, "pi", subagent=True).read()
    return replace(session, events=tuple(event for event in session.events if not event.inherited))


def discover(search: Search) -> Iterator[Found]:
    stores = [Path.home() / ".pi" / "agent" / "sessions", *_chosen_stores(search)]
    return search.among(session_files(search, "pi", stores), origin_of)


def _chosen_stores(search: Search) -> Iterator[Path]:
    """The setting `sessionDir`, the user's or a project's. A relative one starts where pi was started."""
    users_folder = folder_from("PI_CODING_AGENT_DIR", Path.home() / ".pi" / "agent")
    for top in sorted(search.tops):
        for settings in filter(os.path.isfile, (users_folder / "settings.json", top / ".pi/settings.json")):
            try:
                chosen = settings_files.read_json(settings).get("sessionDir")
            except RematchError as error:
                search.problems.append(str(error))
            else:
                if chosen and isinstance(chosen, str) and "\0" not in chosen:
                    yield top / os.path.expanduser(chosen)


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
