"""What follows when the user changes a draft before accepting it."""

from dataclasses import replace

from rematch_git.entries.approval import expectation_to_approve, guard_to_approve
from rematch_git.entries.entry import Entry
from rematch_git.entries.lint import MODEL_SOURCE


def reworded(entry: Entry, text: str) -> Entry:
    """The words are now the user's, so the lint for a model's advice no longer applies.

    A block still needs its approval, which rests on the source.
    """
    blocks = guard_to_approve(entry) or expectation_to_approve(entry)
    source = None if entry.source == MODEL_SOURCE and not blocks else entry.source
    return replace(entry, text=text.strip(), source=source)


def unenforced(entry: Entry) -> Entry:
    return replace(entry, guard=None, expect=entry.expect and entry.expect.replacing(enforce=None))
