"""Applies the user's changes to a draft before it is accepted."""

from dataclasses import replace

from rematch_git.entries.approval import expectation_to_approve, guard_to_approve
from rematch_git.entries.entry import Entry
from rematch_git.entries.lint import MODEL_SOURCE


def reworded(entry: Entry, text: str) -> Entry:
    """Return the draft with the user's own text. It then no longer counts as written by a model.

    A draft that blocks keeps its source, so that the block still needs approval.
    """
    blocks = guard_to_approve(entry) or expectation_to_approve(entry)
    source = None if entry.source == MODEL_SOURCE and not blocks else entry.source
    return replace(entry, text=text.strip(), source=source)


def unenforced(entry: Entry) -> Entry:
    return replace(entry, guard=None, expect=entry.expect and entry.expect.replacing(enforce=None))
