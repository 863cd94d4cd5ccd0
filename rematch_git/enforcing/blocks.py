"""The parts of an entry that can stop an agent, which the manual calls blocks."""

import json
from dataclasses import astuple, dataclass, replace

from rematch_git.base.hashes import short_hash
from rematch_git.entries.approval import approval_hash
from rematch_git.entries.entry import Entry, Guard
from rematch_git.expectations.forms import Expectation


@dataclass(frozen=True, slots=True)
class EntryBlock:
    """What an entry stops, and where. Rewording the entry's text does not change it."""

    guard: Guard | None
    expect: Expectation | None
    branch: str | None
    families: frozenset[str]
    in_place: bool  # it acts only while a rule file holds the entry's text

    @classmethod
    def of(cls, entry: Entry) -> "EntryBlock | None":
        """A warning at the end of a run is a block too, because it sends the agent back to work."""
        guard = entry.guard if entry.guard and entry.guard.action == "block" else None
        expect = entry.expect
        if expect and not (expect.enforce == "block" or (expect.enforce and expect.settled_at_end)):
            expect = None
        if not (guard or expect):
            return None
        return cls(guard, expect, entry.branch, frozenset(entry.families), bool(entry.in_place))

    def is_within(self, other: "EntryBlock | None") -> bool:
        """Whether `other` already stops all that this does. Any change to a pattern counts as more."""
        if not other:
            return False
        expectations = (None, other.expect, other.expect and other.expect.replacing(enforce="warn"))
        return (
            self.guard in (None, other.guard)
            and self.expect in expectations
            and other.branch in (None, self.branch)
            and (not other.families or frozenset() < self.families <= other.families)
            and (self.in_place or not other.in_place)
        )


def without_block(entry: Entry) -> Entry:
    if not (block := EntryBlock.of(entry)):
        return entry
    expect = block.expect.replacing(enforce=None) if block.expect else entry.expect
    return replace(entry, guard=None if block.guard else entry.guard, expect=expect)


def foreign_hash(entry: Entry) -> str:
    """What the approval of a block from somebody else's branch is bound to, including where it applies."""
    block = EntryBlock.of(entry)
    assert block
    stops = [block.guard and astuple(block.guard), block.expect and block.expect.fields()]
    where = [block.branch, sorted(block.families), block.in_place]
    return short_hash(json.dumps([entry.id, approval_hash(entry), *stops, *where]), 64)
