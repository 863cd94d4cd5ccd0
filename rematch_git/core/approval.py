"""What takes effect in a clone only after its user has seen it: scripts, and blocks that a model wrote."""

import json
from collections.abc import Container
from dataclasses import astuple, replace

from rematch_git.core.entry import Entry, Guard
from rematch_git.core.hashes import short_hash


def guard_to_approve(entry: Entry) -> Guard | None:
    """Imported blocks are among them, because nothing tells whether a model wrote an imported rule."""
    guard = entry.guard
    return guard if guard and guard.action == "block" and entry.source else None


def approval_hash(entry: Entry) -> str | None:
    """What an approval is bound to; None when the entry needs none. A version is too short for it."""
    guard = guard_to_approve(entry)
    if not guard and not entry.script:
        return None
    return short_hash(json.dumps([entry.id, (entry.script or "").strip(), guard and astuple(guard)]), 64)


def awaits_approval(entry: Entry, approved: Container[str]) -> bool:
    wanted = approval_hash(entry)
    return wanted is not None and wanted not in approved


def in_effect(entry: Entry, approved: Container[str]) -> Entry:
    """The entry without the parts that await approval. Take its version from the whole entry."""
    if not awaits_approval(entry, approved):
        return entry
    return replace(entry, script=None, guard=None if guard_to_approve(entry) else entry.guard)
