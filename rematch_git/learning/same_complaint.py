"""Whether two complaints tell the agent the same thing, judged by their words. In doubt they do not."""

from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from rematch_git.rules.english.complaints import (
    asking_clauses,
    forbidding_clauses,
    gives_an_order,
    sentences_that_tell,
)
from rematch_git.rules.english.cues import is_everyday
from rematch_git.rules.english.lexicon import phrases
from rematch_git.rules.english.subjects import subjects
from rematch_git.sessions.classifier.prose import own_words

Stems = frozenset[str]

_LONGEST_COMPLAINT = 300  # characters; in a longer text, some clause will fit by chance


@dataclass(frozen=True, slots=True)
class Gist:
    """What a complaint is about, as stems, and whether it wants those things or not."""

    stems: Stems
    bans: tuple[Stems, ...]  # the stems of each clause that forbids something
    is_order: bool
    describes: bool  # it says how something is, and orders nothing
    forbidden: Stems  # the first subject of each clause that forbids
    wanted: Stems  # the first subject of each clause that asks for something

    def repeats(self, other: "Gist", project_words: Container[str]) -> bool:
        """Whether both say the same. Sharing only `project_words`, which many tasks use, is not enough."""
        if self.forbidden & other.wanted or self.wanted & other.forbidden:
            return False

        def telling(shared: Stems) -> int:
            return sum(root not in project_words and not is_everyday(root) for root in shared)

        shared = self.stems & other.stems
        if self.stems == other.stems and (len(shared) > 1 or (self.is_order and other.is_order)):
            return True
        # "The button is broken" and "the button is too big" share a subject, but do not ask for the same.
        if self.describes or other.describes:
            return False
        if _mostly_shared(self.stems, other.stems) and telling(shared):
            return True
        pairs = ((ours, theirs) for ours in self.bans for theirs in other.bans if len(ours & theirs) > 1)
        return any(_mostly_shared(ours, theirs) and telling(ours & theirs) for ours, theirs in pairs)


@lru_cache(maxsize=4096)
def gist_of(complaint: str) -> Gist:
    told = sentences_that_tell(own_words(complaint))
    text = "\n".join(told)
    is_short = sum(map(len, told)) <= _LONGEST_COMPLAINT
    forbidding, asking = list(forbidding_clauses(text)), asking_clauses(text)
    bans = tuple(frozenset(subjects(clause.rest)) for clause in forbidding if clause.is_sure and is_short)
    forbidden = frozenset(root for clause in forbidding for root in list(subjects(clause.rest))[:1])
    wanted = frozenset(root for clause in asking for root in list(subjects(clause))[:1])
    is_order = any(map(gives_an_order, told))
    describes = not is_order and bool(phrases("describing").search(text))
    return Gist(frozenset(subjects(text)), bans, is_order, describes, forbidden - wanted, wanted - forbidden)


def _mostly_shared(one: Stems, other: Stems) -> bool:
    return 2 * len(one & other) >= len(one | other)
