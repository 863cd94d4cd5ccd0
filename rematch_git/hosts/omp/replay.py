"""omp in a replayed run."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from rematch_git.core.replay.restoring import PastEdit, Sight
from rematch_git.hosts.omp.setup import PROGRAM, settings_folder
from rematch_git.hosts.pi.replay import (
    ALLOW,
    OWN_SANDBOX,
    STOP,
    cut,
    failure,
    launch_as,
    reads,
    results_in,
    transcript,
)
from rematch_git.hosts.records import text_of
from rematch_git.hosts.replaying import Launch, Record, Stage, is_renewal
from rematch_git.hosts.stores import data_home

__all__ = ["ALLOW", "OWN_SANDBOX", "STOP", "cut", "failure", "reads", "transcript"]

_LOGINS = "agent.db"
# Memory and advisors could bring the lesson back, and a project's MCP servers reach out of the sandbox.
_OVERLAY = {
    "memory": {"backend": "off"},
    "advisor": {"enabled": False},
    "mcp": {"enableProjectConfig": False},
}
_NUMBERED = re.compile(r"(?m)^\d+:(.*)$")


def launch(stage: Stage) -> Launch:
    stage.borrow(settings_folder(), "models.y*ml", "config.y*ml", ".env", "*.md", "rules/*.md")
    overlay = stage.write("replay.yml", _OVERLAY)
    if own := _own_logins():
        with closing(_read_only(own)) as source, closing(sqlite3.connect(stage.settings / _LOGINS)) as copy:
            source.backup(copy)
    shared = launch_as(PROGRAM, "--resume", stage)
    # It keeps logs and native modules in this folder, which it looks for below HOME.
    root = os.path.relpath(stage.settings.parent, Path.home())
    flags = ["--auto-approve", "--no-title", "--config", str(overlay)]
    return Launch([*shared.argv, *flags], {**shared.variables, "PI_CONFIG_DIR": root, "OMP_PROFILE": ""})


def keep_login(stage: Stage) -> None:
    own, copy = _own_logins(), stage.settings / _LOGINS
    if not own or not copy.is_file() or copy.is_symlink():
        return
    logins = "SELECT id, data, updated_at FROM auth_credentials"
    with (
        suppress(sqlite3.DatabaseError),
        closing(_read_only(copy)) as theirs,
        closing(_read_only(own)) as ours,
    ):
        old = {key: (data, at) for key, data, at in ours.execute(logins)}
        for key, data, at in theirs.execute(logins):
            if key in old and at > old[key][1] and is_renewal(old[key][0], data):
                with closing(sqlite3.connect(own)) as db, db:
                    db.execute(
                        "UPDATE auth_credentials SET data = ?, updated_at = ? WHERE id = ?", (data, at, key)
                    )


def _own_logins() -> Path | None:
    return next(filter(Path.is_file, (settings_folder() / _LOGINS, data_home() / "omp" / _LOGINS)), None)


def _read_only(path: Path) -> sqlite3.Connection:
    """Not `mode=ro`, which would leave the files of a write-ahead log behind."""
    db = sqlite3.connect(path)
    db.execute("PRAGMA query_only = ON")
    return db


def touches(records: list[Record]) -> Iterator[PastEdit | Sight]:
    for at, given, result in results_in(records):
        details = result.get("details") or {}
        source = (details.get("meta") or {}).get("source") or {}
        if result["toolName"] == "read" and source.get("type") == "path":
            shown = _NUMBERED.findall(text_of(result["content"]))
            yield Sight(at, source["value"], tuple(line for line in shown if "…" not in line))
        elif result["toolName"] == "write":
            yield PastEdit(at, given["path"], given["content"])
        # Its edits have many syntaxes, but each result has the whole of the files, unless they are large.
        for file in details.get("perFileResults") or [details] if result["toolName"] == "edit" else ():
            if old := file.get("oldText"):
                yield Sight(at, file.get("sourcePath") or file["path"], (old,))
            if file.get("sourcePath"):
                yield PastEdit(at, file["sourcePath"])
            if "newText" in file or file.get("op") == "delete":
                yield PastEdit(at, file["path"], file.get("newText"))
