"""omp's SQLite stores: Mnemopi's facts and autoresearch's notes."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.importing.lesson import Lesson
from rematch_git.rules.files.markdown import rules_in

_HEADER = b"SQLite format 3\0"
_WAIT_SECONDS = 1.0
# Rows from other sources are raw conversation, or a model's digest of it.
_FACTS = """
    SELECT content,
           CASE WHEN json_valid(metadata_json) THEN json_extract(metadata_json, '$.cwd') END,
           CASE WHEN json_valid(metadata_json) THEN json_extract(metadata_json, '$.context') END
    FROM {table}
    WHERE source IN ('coding-agent-learn', 'coding-agent-retain', 'coding-agent-memory-command')
      AND superseded_by IS NULL AND (valid_until IS NULL OR julianday(valid_until) > julianday('now'))
    ORDER BY timestamp
"""


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_HEADER)) == _HEADER


def read_database(path: Path) -> list[Lesson]:
    """Read a Mnemopi or autoresearch database. Its tables show which it is."""
    tables = {name for (name,) in _query(path, "SELECT name FROM sqlite_master")}
    return read_autoresearch(path) if "runs" in tables else read_mnemopi(path)


def read_mnemopi(path: Path, tops: Sequence[Path] | None = None) -> list[Lesson]:
    """Read Mnemopi's facts. With `tops`, read only those that were learned in these worktrees."""
    rows = [
        row
        for table in ("working_memory", "episodic_memory")
        for row in _query(path, _FACTS.format(table=table))
    ]
    return [
        Lesson(str(content), reason=str(context) if context else None).fitted(str(content))
        for content, cwd, context in rows
        if content and (tops is None or any(Path(str(cwd)).is_relative_to(top) for top in tops))
    ]


def read_autoresearch(path: Path) -> list[Lesson]:
    """The notes of each experiment, without its backlog of ideas that nobody has tried."""
    return [
        replace(Lesson.of(rule), line=None, reason=f"Noted in the experiment {name}.")
        for name, notes in _query(path, "SELECT name, notes FROM sessions ORDER BY id")
        for section in f"\n{notes or ''}".split("\n## ")
        if section.partition("\n")[0].strip() != "Ideas"
        for rule in rules_in(section if section.startswith("\n") else f"## {section}")
    ]


def _query(path: Path, statement: str) -> list[Any]:
    try:
        with closing(sqlite3.connect(_address(path), uri=True, timeout=_WAIT_SECONDS)) as database:
            return database.execute(statement).fetchall()
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise RematchError(f"{path} is locked; close omp and try again") from error
        raise RematchError(
            f"{path} is not in a format that rematch can import ({error}); check the file"
        ) from error


def _address(path: Path) -> str:
    """Return a read-only SQLite URI.

    An idle WAL database is opened as immutable, or we would leave files beside it.
    """
    with path.open("rb") as file:
        idle_wal = file.read(19)[18:] == b"\2" and not path.with_name(f"{path.name}-wal").exists()
    return f"{path.resolve().as_uri()}?{'immutable=1' if idle_wal else 'mode=ro'}"
