"""Whether two complaints tell the agent the same thing, judged by their words. In doubt they do not."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from rematch_git.core.classifier.prose import own_words
from rematch_git.core.learning.cues import is_everyday
from rematch_git.core.learning.subjects import subjects

Stems = frozenset[str]

_QUOTED_WORDING = re.compile(r'"[^"]* [^"]*"|“[^”]* [^”]*”')
_QUESTION = re.compile(r"[?？]\W*$")
_REQUEST = re.compile(r"(?i)\b(?:(?:can|could|would) you|why (?:did|are|do) you|didn['’]?t I|please)\b")
_CLAUSE_END = re.compile(r"[,;:]\s|\s[-–—]\s|\b(?:because|since|but)\b")
_FORBIDDING = re.compile(
    r"(?i)\b(?:don['’]?t|do not|never|stop|avoid|no need|no more|instead of)\b|^\s*not\b"
)
_LONGEST_COMPLAINT = 300  # characters; in a longer text, some clause will fit by chance
_NEGATED = re.compile(r"(?i)n['’]t\b|\b(?:not|forg[eo]t|without)\b")
_OBLIGING = re.compile(r"(?i)\b(?:always|must|use|run|told you)\b")
_DESCRIBING = re.compile(r"(?i)\b(?:is|are|was|were|looks?|shows?)\b")


@dataclass(frozen=True, slots=True)
class Demand:
    stems: Stems
    bans: tuple[Stems, ...]  # of each clause that forbids something
    is_order: bool
    describes: bool  # says how something is, and orders nothing
    forbidden: Stems
    wanted: Stems

    def repeats(self, other: "Demand", project_words: Container[str]) -> bool:
        if self.forbidden & other.wanted or self.wanted & other.forbidden:
            return False

        def telling(shared: Stems) -> int:
            return sum(root not in project_words and not is_everyday(root) for root in shared)

        shared = self.stems & other.stems
        if self.stems == other.stems and (len(shared) > 1 or (self.is_order and other.is_order)):
            return True
        # "The button is broken" and "the button is too big" share a subject, and no demand.
        if self.describes or other.describes:
            return False
        if _mostly_shared(self.stems, other.stems) and telling(shared):
            return True
        pairs = ((ours, theirs) for ours in self.bans for theirs in other.bans if len(ours & theirs) > 1)
        return any(_mostly_shared(ours, theirs) and telling(ours & theirs) for ours, theirs in pairs)


@lru_cache(maxsize=4096)
def demand_in(text: str) -> Demand:
    """A question tells the agent nothing, unless it is a request; nor does wording that is quoted."""
    sentences = re.split(r"(?<=[.?!])\s+|\n", _QUOTED_WORDING.sub(" ", own_words(text)))
    told = [each for each in sentences if not _QUESTION.search(each) or _REQUEST.search(each)]
    bans: list[Stems] = []
    forbidden: set[str] = set()
    wanted: set[str] = set()
    for clause in (clause for sentence in told for clause in _CLAUSE_END.split(sentence)):
        if ban := _FORBIDDING.search(clause):
            forbidden.update(list(subjects(clause[ban.end() :]))[:1])
            # "Instead of" also tells what the agent does now, and so forbids nothing for sure.
            if ban[0].lower() != "instead of" and sum(map(len, told)) <= _LONGEST_COMPLAINT:
                bans.append(frozenset(subjects(clause[ban.end() :])))
        elif _OBLIGING.search(clause) and not _NEGATED.search(clause):
            wanted.update(list(subjects(clause))[:1])
    stems = frozenset(subjects("\n".join(told)))
    is_order = any(sign.search(each) for each in told for sign in (_FORBIDDING, _OBLIGING, _NEGATED))
    describes = not is_order and any(map(_DESCRIBING.search, told))
    return Demand(
        stems, tuple(bans), is_order, describes, frozenset(forbidden - wanted), frozenset(wanted - forbidden)
    )


def _mostly_shared(one: Stems, other: Stems) -> bool:
    return 2 * len(one & other) >= len(one | other)
