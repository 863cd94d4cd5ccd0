"""Claude Code's sessions: where they are kept, and reading one with its subagents."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.hosts.claude_code import stream
from rematch_git.hosts.claude_code.conversation import Reader
from rematch_git.hosts.claude_code.rows import ROW
from rematch_git.hosts.records import decode, head, lines, text_of
from rematch_git.hosts.storage import LineFiles
from rematch_git.hosts.stores import Found, Search, folder_from
from rematch_git.hosts.thread import with_subagents
from rematch_git.sessions.session import Call, Session


def recognises(record: dict[str, Any], path: Path) -> bool:
    return stream.is_message(record) or _is_row(record)


def _is_row(record: dict[str, Any]) -> bool:
    if "type" not in record:
        return False
    if record["type"] in ("user", "assistant") and isinstance(record.get("message"), dict):
        return True
    return "leafUuid" in record or ("sessionId" in record and ("uuid" in record or "operation" in record))


def read(path: Path) -> Session:
    first = next((record for record in head(path) if recognises(record, path)), None)
    return _read_transcript(path) if first and not stream.is_message(first) else _read_stream(path)


def _read_stream(path: Path) -> Session:
    """The run's transcript has more, such as the prompt. So that is read, if this machine has all of it."""
    printed = stream.Stream(path)
    session = printed.read()
    name = f"{session.id}.jsonl"
    for file in _store().glob(f"*/{name}") if re.fullmatch(r"[\w-]+", session.id) else ():
        stored = _read_transcript(file)
        if _calls_in(stored) >= _calls_in(session):
            return stored
    if not printed.has_ended:
        # What was due by the end, such as a test run, may be in the part that is missing.
        raise RematchError(f"{path} stops before the end of its run; give all of it, or the run's transcript")
    return session


def _calls_in(session: Session) -> int:
    return sum(type(event) is Call for event in session.events)


def _read_transcript(path: Path) -> Session:
    files = _subagent_files(path)
    session = Reader(path, {file.stem.removeprefix("agent-") for file in files}).read()
    files = files or _subagent_files_beside(path, session)
    return with_subagents(session, files, lambda file: Reader(file).read())


def _subagent_files(path: Path) -> list[Path]:
    return sorted((path.with_suffix("") / "subagents").rglob("agent-*.jsonl"))


def _subagent_files_beside(path: Path, session: Session) -> list[Path]:
    """Find the session's subagent files in the project's folder, where version 2.0 puts those of all
    sessions.
    """
    delegates = any(isinstance(event, Call) and event.tool == "task" for event in session.events)
    if not delegates or any(event.subagent for event in session.events):
        return []
    return [file for file in sorted(path.parent.glob("agent-*.jsonl")) if _parent_of(file) == session.id]


def _parent_of(path: Path) -> object:
    try:
        return next(head(path), {}).get("sessionId")
    except (OSError, RematchError):
        return None


def _store() -> Path:
    return folder_from("CLAUDE_CONFIG_DIR", Path.home() / ".claude") / "projects"


def discover(search: Search) -> Iterator[Found]:
    projects = (
        project for found in search.stores("claude-code", [_store()]) for project in search.children(found)
    )
    files = (file for project in projects for file in search.children(project))
    return search.among((file for file in files if not file.name.startswith("agent-")), _origin_of)


def _origin_of(path: Path) -> tuple[str, str]:
    """Return the host, and the folders that the session ran in. A session that moved has several."""
    folders = [next((text_of(record["cwd"]) for record in head(path) if "cwd" in record), "")]
    if re.sub(r"[^a-zA-Z0-9]", "-", folders[0]) != path.parent.name:
        moves = (decode(ROW, line) for line in lines(path) if b'"relocatedCwd"' in line)
        folders += (move.relocated_cwd for move in moves if move and move.relocated_cwd)
    return "claude-code", "\0".join(dict.fromkeys(folders))


STORAGE = LineFiles(recognises, read, discover, owns_list=stream.is_document)
