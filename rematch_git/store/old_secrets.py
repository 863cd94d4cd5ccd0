"""Masking the secrets that 0.1.0 and 0.2.0 stored in a clone's folder."""

import shutil
import sqlite3
from pathlib import Path

import msgspec

from rematch_git.base.masking import masked
from rematch_git.sessions.masked_digests import masked_digest
from rematch_git.store.atomic import write_whole
from rematch_git.store.formats.digests import decode_digest
from rematch_git.store.formats.json_records import masked_record


def mask_old_secrets(db: sqlite3.Connection, data: Path) -> None:
    _mask_files(data)
    for (number,) in db.execute("SELECT rowid FROM digests").fetchall():
        [body] = db.execute("SELECT body FROM digests WHERE rowid = ?", (number,)).fetchone()
        body = msgspec.json.encode(masked_digest(decode_digest(body)))
        db.execute("UPDATE digests SET body = ? WHERE rowid = ?", (body, number))
    for number, body in db.execute("SELECT rowid, body FROM records").fetchall():
        db.execute("UPDATE records SET body = ? WHERE rowid = ?", (masked_record(body), number))


def _mask_files(data: Path) -> None:
    """Mask the logs, and delete the caches and trails.

    Caches are rebuilt, and transcripts can replace trails.
    """
    shutil.rmtree(data / "trails-1", ignore_errors=True)
    for cache in (*data.glob("cache/audit-*"), *data.glob("cache/parsed*"), *data.glob("cache/briefing-3-*")):
        cache.unlink(missing_ok=True)
    for log in (*data.glob("log"), *data.glob("log.old"), *data.glob("model-calls/*.jsonl")):
        text = log.read_text("utf-8", "replace")
        if (clean := masked(text, only_sure=True)) != text:
            write_whole(log, clean.encode())
