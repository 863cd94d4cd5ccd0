"""Scripts, and blocks that a model may have written, take effect only after this clone's user
approves them.
"""

import json
from collections.abc import Container
from dataclasses import astuple, replace

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Entry, Guard
from rematch_git.expectations.forms import Expectation


def guard_to_approve(entry: Entry) -> Guard | None:
    """Return the entry's guard if it blocks and no teammate wrote it.

    An imported guard may be a model's work.
    """
    guard = entry.guard
    return guard if guard and guard.action == "block" and entry.source else None


def expectation_to_approve(entry: Entry) -> Expectation | None:
    expect = entry.expect
    return expect if expect and expect.enforce == "block" and entry.source else None


def approval_hash(entry: Entry) -> str | None:
    """Hash the parts of the entry that need approval, or return None if none does.

    The entry's version would not do, because it is short enough to forge.
    """
    guard, expect = guard_to_approve(entry), expectation_to_approve(entry)
    if not (guard or expect or entry.script):
        return None
    # Approvals in existing journals hash only these three parts, so the expectation is added only when it is
    # set.
    parts = [entry.id, (entry.script or "").strip(), guard and astuple(guard)]
    return short_hash(json.dumps([*parts, expect.fields()] if expect else parts), 64)


def awaits_approval(entry: Entry, approved: Container[str]) -> bool:
    wanted = approval_hash(entry)
    return wanted is not None and wanted not in approved


def in_effect(entry: Entry, approved: Container[str]) -> Entry:
    """Return the entry without the parts that await approval.

    The result has another version, so read the version from the original.
    """
    if not awaits_approval(entry, approved):
        return entry
    guard, expect = None if guard_to_approve(entry) else entry.guard, expectation_to_approve(entry)
    return replace(
        entry, script=None, guard=guard, expect=expect.replacing(enforce=None) if expect else entry.expect
    )
