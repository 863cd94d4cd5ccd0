"""Reading only what a running session has added to its transcript."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.hosts import host_named
from rematch_git.hosts.storage import Database, LineFiles
from rematch_git.sessions.session import Session

MOST_BYTES = 100_000_000  # of one file, so that the first look at a session ends within the hook's time

Marks = dict[str, int]  # how far each file has been read; for a database, up to which millisecond


@dataclass(frozen=True, slots=True)
class Tail:
    session: Session | None = None  # None when the transcript is missing, or cannot be read yet
    marks: Marks = field(default_factory=dict)
    size: int = 0  # the bytes that were read from files


def read_since(host: str, session_id: str, transcript: str, marks: Marks) -> Tail:
    """The events after the marks, those of subagents too. `transcript` is empty where the host names none."""
    storage = host_named(host).transcripts
    try:
        if not (source := transcript or storage.locate(session_id)):
            return Tail(marks=marks)
        if isinstance(storage, Database):
            since = marks.get(source, 0)
            session = storage.read_since(source, since)
            return Tail(session, {source: max([since, *(round(1000 * e.at) for e in session.events)])})
        path = Path(source)
        sizes = {str(file): file.stat().st_size for file in [path, *path.with_suffix("").rglob("*.jsonl")]}
        # A file that has shrunk was written anew.
        starts = {
            name: marks[name] if marks.get(name, size + 1) <= size else 0 for name, size in sizes.items()
        }
        starts = {name: max(start, sizes[name] - MOST_BYTES) for name, start in starts.items()}
        grown = {name: start for name, start in starts.items() if start < sizes[name] or name == str(path)}
        session = read_from(storage, path, grown) if any(starts.values()) else storage.read(path)
        return Tail(session, sizes, sum(sizes.values()) - sum(starts.values()))
    except (OSError, RematchError):
        return Tail(marks=marks)


def read_from(storage: LineFiles, path: Path, starts: Marks) -> Session:
    """Read the ends of files.

    Readers take whole files, so they get temporary copies with the header and the new lines.
    """
    import tempfile

    with tempfile.TemporaryDirectory(prefix="rematch-") as folder:
        for name, start in starts.items():
            short = Path(folder, os.path.relpath(name, path.parent))
            short.parent.mkdir(parents=True, exist_ok=True)
            with open(name, "rb") as file:
                first = file.readline(MOST_BYTES)
                if start > file.tell():
                    file.seek(start - 1)
                    file.readline()
                short.write_bytes(first + file.read())
        return storage.read(Path(folder, path.name))
