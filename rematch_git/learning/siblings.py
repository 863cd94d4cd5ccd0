"""Finds entries that harm one model family but work for another, and drafts a sibling entry for
that family.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rematch_git.entries.counters import Counters
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library
from rematch_git.rules.entry_ids import free_id
from rematch_git.sessions.families import UNKNOWN

CLEAN_MATCHES = 2


@dataclass(frozen=True, slots=True)
class Split:
    family: str
    counters: Counters
    clean_family: str
    clean_matches: int

    def __str__(self) -> str:
        return (
            f"harm in {self.counters.harm} of {self.counters.matched} matched sessions with {self.family}; "
            f"{self.clean_matches} matched sessions with {self.clean_family}, all clean"
        )


def splits(by_family: Mapping[str, Counters]) -> list[Split]:
    # No agent could be given a sibling for the unknown family.
    counters = {family: by_family[family] for family in sorted(by_family) if family != UNKNOWN}
    clean = [f for f, c in counters.items() if c.matched >= CLEAN_MATCHES and not c.harm and not c.recurrence]
    if not clean:
        return []
    best = max(clean, key=lambda family: counters[family].matched)
    return [Split(family, c, best, counters[best].matched) for family, c in counters.items() if c.harm]


def sibling_for(parent: Entry, split: Split, library: Library) -> Entry | None:
    """Copy the parent for one family, for the user to reword.

    Returns None if that family already has a sibling.
    """
    if parent.in_place:
        return None  # a rule file is read by every model family
    if any(entry.sibling_of == parent.id and split.family in entry.families for entry in library.entries):
        return None
    return replace(
        parent,
        id=free_id(f"{parent.id[:40]}-{split.family[:16]}", {entry.id for entry in library.entries}),
        families=(split.family,),
        sibling_of=parent.id,
        replaces=None,
        pinned=False,
        builtin=False,
        reason=f"Split from {parent.id}: {split}.",
        evidence=(),
    )
