"""A proposal is a drafted entry that waits in one clone's inbox until the user accepts or declines it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from rematch_git.entries.duplicates import near_duplicates
from rematch_git.entries.entry import Entry
from rematch_git.entries.library import Library

# Where rematch's own proposals come from. An import names its source instead.
REPEAT, REFLECTION, LEARN, SPLIT, TUNE = "repeat", "reflection", "learn", "split", "tune"
ENFORCE, FAILURE, MISTAKE = "enforce", "failure", "mistake"


class ProposalState(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    DECLINED = "declined"


@dataclass(frozen=True, slots=True)
class Proposal:
    key: str
    entry: Entry
    origin: str
    note: str  # why it is proposed
    at: datetime
    state: ProposalState = ProposalState.WAITING
    revises: str | None = (
        None  # the version that it follows, when it changes an entry's predicate or enforcement
    )
    topic: tuple[str, ...] = ()  # the stems of the complaint, used to recognise it in other words
    original: Entry | None = None  # as it was proposed, once the user has amended it

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def binds_reflection(self) -> bool:
        """Whether reflection must leave this lesson alone, because the user has declined it or not yet
        answered.

        A waiting proposal in the user's own words is the exception, since a model may word it better.
        """
        return self.state is ProposalState.DECLINED or (
            self.state is ProposalState.WAITING and self.origin != REPEAT
        )

    def repeats(self, other: "Proposal") -> bool:
        ours, theirs = self.original or self.entry, other.original or other.entry
        if self.revises or other.revises:
            return (ours.id, self.revises, ours.predicate) == (theirs.id, other.revises, theirs.predicate)
        if ours.sibling_of or theirs.sibling_of:
            return (ours.sibling_of, ours.families) == (theirs.sibling_of, theirs.families)
        if self.origin == other.origin == MISTAKE:
            return self.topic == other.topic  # their texts come from templates, and so are alike
        if self.origin == other.origin == REFLECTION and ours.id == theirs.id:
            return True  # a model words one lesson in many ways, but tends to name it alike
        return ours.procedure == theirs.procedure and near_duplicates(ours, theirs)

    def is_overtaken(self, library: Library) -> bool:
        """Whether the entries have changed so that the proposal no longer applies."""
        entry = self.entry
        if self.revises:
            trial = library.get(entry.id)
            if not trial or trial.entry.version != self.revises:
                return True
            return self.origin == ENFORCE and (not trial.recorded.archived or bool(trial.replaced_by))
        if entry.sibling_of:
            siblings = [other.families for other in library.entries if other.sibling_of == entry.sibling_of]
            return not library.get(entry.sibling_of) or entry.families in siblings
        return self.origin == REPEAT and any(set(entry.evidence) & set(e.evidence) for e in library.entries)
