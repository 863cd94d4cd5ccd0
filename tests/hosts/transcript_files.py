"""Recorded transcripts, and putting them where their hosts keep them."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from rematch_git.hosts import transcripts
from rematch_git.sessions.session import Call, Input

RECORDED = Path(__file__).parent / "recorded"
PUBLIC = Path(__file__).parents[3] / "shared" / "data" / "public"
SHOP = "/srv/code/shop"

_OPENCODE_TABLES = """
CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, time_created, time_updated,
    version);
CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, session_id, time_updated, data);
CREATE TABLE IF NOT EXISTS credential (id, secret);
"""
_OPENCODE_2_TABLES = """
CREATE TABLE IF NOT EXISTS session_v2 (id TEXT PRIMARY KEY, parent_id, directory, time_created, time_updated,
    version);
CREATE TABLE IF NOT EXISTS session_message (session_id, type, seq, time_created, time_updated, data);
"""


def recording(host, name):
    return RECORDED / host / f"{name}.{'json' if host == 'opencode' else 'jsonl'}"


def recorded_text(host, name, cwd=SHOP):
    return recording(host, name).read_text(encoding="utf-8").replace(SHOP, Path(cwd).as_posix())


def records(host, name):
    return [json.loads(line) for line in recording(host, name).read_bytes().splitlines()]


def write(path, content):
    """Write text, or a list of records as JSON Lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else "".join(json.dumps(record) + "\n" for record in content)
    path.write_text(text, encoding="utf-8")
    return path


def read(source):
    return transcripts.read(str(source))


def of_kind(session, kind):
    return [event for event in session.events if isinstance(event, kind)]


def said(session):
    return [event.text for event in of_kind(session, Input)]


def endings(session):
    return [call.ending.value for call in of_kind(session, Call)]


def store(home, host, name, cwd=SHOP):
    """Keep a recording as its host would have, had it run in `cwd`. Returns its source."""
    text = recorded_text(host, name, cwd)
    if host == "opencode":
        return store_export(home / ".local/share/opencode/opencode.db", json.loads(text))
    if host == "codex":
        thread = records(host, name)[0]["payload"]["id"]
        rewind = "_01a2ae13-1c00-7000-8000-000000000000" if name == "rewind" else ""
        place = f".codex/sessions/2026/12/25/rollout-2026-12-25T16-40-00-{thread}{rewind}.jsonl"
    elif host == "copilot":
        place = f".copilot/session-state/{name}/events.jsonl"
    elif host == "claude-code":
        place = f".claude/projects/shop/{name}.jsonl"
    else:
        place = f".{host}/agent/sessions/shop/2026-12-25_{name}.jsonl"
    return str(write(home / place, text))


def store_export(database, export):
    database.parent.mkdir(parents=True, exist_ok=True)
    info = export["info"]
    with closing(sqlite3.connect(database)) as db, db:
        (_store_version_2 if "location" in info else _store_version_1)(db, info, export["messages"])
    return f"{database}#{info['id']}"


def _store_version_1(db, info, messages):
    db.executescript(_OPENCODE_TABLES)
    times = info["time"]["created"], info["time"]["updated"]
    row = (info["id"], info.get("parentID"), info["directory"], *times)
    db.execute("REPLACE INTO session VALUES (?, ?, ?, ?, ?, ?)", (*row, info.get("version")))
    for message in messages:
        key, at = message["info"]["id"], message["info"]["time"]["created"]
        row = (key, info["id"], at, at, json.dumps(message["info"]))
        db.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", row)
        rows = [(part["id"], key, info["id"], at, json.dumps(part)) for part in message["parts"]]
        db.executemany("REPLACE INTO part VALUES (?, ?, ?, ?, ?)", rows)


def _store_version_2(db, info, messages):
    db.executescript(_OPENCODE_2_TABLES)
    times = info["time"]["created"], info["time"]["updated"]
    row = (info["id"], info.get("parentID"), info["location"]["directory"], *times)
    db.execute("REPLACE INTO session_v2 VALUES (?, ?, ?, ?, ?, ?)", (*row, info.get("version")))
    for seq, message in enumerate(messages):
        data, at = {**message}, message["time"]["created"]
        row = (info["id"], data.pop("type"), seq, at, at, json.dumps(data))
        db.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?)", row)
