"""What the first line of a rollout says about its thread."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rematch_git.hosts.records import head, text_of, whole_characters

_CWD = re.compile(r"<cwd>([^<]+)</cwd>|Current working directory: (.+)")


@dataclass(frozen=True, slots=True)
class Header:
    id: str
    cwd: str = ""
    branch: str | None = None
    parent: str | None = None  # of a subagent
    bare: bool = False  # the first format, whose lines are response items without a wrapper
    copies_history: bool = False  # an older fork, which begins with a copy of its origin
    base: str = ""  # the thread that holds the history before this file
    base_end: int = 0  # the first ordinal there that is not part of that history
    own_start: int = 0  # the first ordinal of a subagent's own work
    version: str = ""


def is_bare_header(record: dict[str, Any]) -> bool:
    return {"id", "timestamp", "instructions"} <= record.keys() and "type" not in record


def header_of(path: Path) -> Header:
    first = next(head(path), {})
    name = whole_characters(path.stem)
    if is_bare_header(first):
        return Header(text_of(first["id"]) or name, _stated_cwd(path), _branch(first), bare=True)
    if first.get("type") != "session_meta":
        return Header(name, _stated_cwd(path))
    meta = _mapping(first.get("payload"))
    base = _mapping(meta.get("history_base"))
    own_start = _ordinal(meta.get("subagent_history_start_ordinal"))
    return Header(
        id=text_of(meta.get("id")) or name,
        cwd=text_of(meta.get("cwd")),
        branch=_branch(meta),
        parent=_parent(meta),
        copies_history=bool(meta.get("forked_from_id")) and not (base or own_start),
        base=text_of(base.get("thread_id")),
        base_end=_ordinal(base.get("end_ordinal_exclusive")),
        own_start=own_start,
        version=text_of(meta.get("cli_version")),
    )


def _parent(meta: dict[str, Any]) -> str | None:
    source = _mapping(meta.get("source"))
    if not (source.keys() & {"subagent", "internal"} or meta.get("thread_source") == "subagent"):
        return None
    spawn = _mapping(_mapping(source.get("subagent")).get("thread_spawn"))
    return text_of(meta.get("parent_thread_id") or spawn.get("parent_thread_id")) or "unknown"


def _stated_cwd(path: Path) -> str:
    """The folder as it was told to the model, for a file whose first line does not name it."""
    for record in head(path):
        item = _mapping(record.get("payload")) or record
        if cwd := text_of(item.get("cwd")):
            return cwd
        text = text_of(item.get("content"))
        if text.startswith("<environment_context>") and (found := _CWD.search(text)):
            return found[1] or found[2]
    return ""


def _branch(meta: dict[str, Any]) -> str | None:
    return text_of(_mapping(meta.get("git")).get("branch")) or None


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _ordinal(value: object) -> int:
    return value if isinstance(value, int) else 0
