"""omp's sessions: pi's format with a title slot, and subagents in a folder beside the file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rematch_git.hosts.pi import transcript as pi
from rematch_git.hosts.pi.entries import Reader
from rematch_git.hosts.records import head
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import Found, Search, data_home
from rematch_git.hosts.thread import with_subagents
from rematch_git.sessions.session import Session


def recognises(record: dict[str, Any], path: Path) -> bool:
    if record.get("type") == "title":
        return "title" in record or "pad" in record
    return pi.recognises(record, path) and _written_by_omp(path)


def _written_by_omp(path: Path) -> bool:
    """Tell an old omp file from one of pi's, by small differences in the records up to the first prompt."""
    if ".omp" in path.parts:
        return True
    for record in head(path):
        if record.get("type") in ("title", "session_init") or "model" in record:
            return True
        if isinstance(message := record.get("message"), dict):
            return "attribution" in message
    return False


def read(path: Path) -> Session:
    reader = Reader(path, "omp")
    session = reader.read()
    # A fork gets a copy of the subagents' files too.
    return with_subagents(
        session, _subagent_files(path), lambda file: Reader(file, "omp", subagent=True).read(reader.forked_at)
    )


def _subagent_files(path: Path) -> list[Path]:
    """List the subagents' files, except the advisor's, which only watches the session."""
    folder = path.with_suffix("")
    if not folder.is_dir():
        return []
    return sorted(file for file in folder.rglob("*.jsonl") if file.is_file() and "__advisor" not in file.name)


def discover(search: Search) -> Iterator[Found]:
    config = Path.home() / (os.environ.get("PI_CONFIG_DIR") or ".omp")
    data = data_home() / "omp"
    stores = [folder / "agent" / "sessions" for folder in (config, *search.children(config / "profiles"))]
    stores += [folder / "sessions" for folder in (data, *search.children(data / "profiles"))]
    return search.among(pi.session_files(search, "omp", stores), _origin_of)


def _origin_of(path: Path) -> tuple[str, str]:
    """Return the host and folder of a session.

    A store that the user moved may hold sessions of both omp and pi.
    """
    return "omp" if _written_by_omp(path) else "pi", pi.origin_of(path)[1]


STORAGE = LineFiles(recognises, read, discover)
