"""What takes effect in a clone only after its user has seen it: scripts, and blocks that a model wrote."""

import json
from collections.abc import Container
from dataclasses import astuple, replace

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Entry, Guard
from rematch_git.expectations.forms import Expectation


def guard_to_approve(entry: Entry) -> Guard | None:
    """Imported blocks are among them, because nothing tells whether a model wrote an imported rule."""
    guard = entry.guard
    return guard if guard and guard.action == "block" and entry.source else None


def expectation_to_approve(entry: Entry) -> Expectation | None:
    expect = entry.expect
    return expect if expect and expect.enforce == "block" and entry.source else None


def approval_hash(entry: Entry) -> str | None:
    """What an approval is bound to; None when the entry needs none. A version is too short for it."""
    guard, expect = guard_to_approve(entry), expectation_to_approve(entry)
    if not (guard or expect or entry.script):
        return None
    # Journals hold hashes of the first three parts alone, so the fourth takes part only when it is set.
    parts = [entry.id, (entry.script or "").strip(), guard and astuple(guard)]
    return short_hash(json.dumps([*parts, expect.fields()] if expect else parts), 64)


def awaits_approval(entry: Entry, approved: Container[str]) -> bool:
    wanted = approval_hash(entry)
    return wanted is not None and wanted not in approved


def in_effect(entry: Entry, approved: Container[str]) -> Entry:
    """The entry without the parts that await approval. Take its version from the whole entry."""
    if not awaits_approval(entry, approved):
        return entry
    guard, expect = None if guard_to_approve(entry) else entry.guard, expectation_to_approve(entry)
    return replace(
        entry, script=None, guard=guard, expect=expect.replacing(enforce=None) if expect else entry.expect
    )
