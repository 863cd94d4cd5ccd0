"""Finds rules and entries that an agent cannot both follow, for `check`, `diff` and learning.

A ban may be narrower than a demand, as `git push --force` is beside `git push`, and then both can hold. So a
pair counts only where the ban catches every plain way of doing what is asked. In doubt, nothing is reported.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from rematch_git.expectations.covering import banned, covers, ways_of
from rematch_git.expectations.forms import Ban, Expectation, Requirement
from rematch_git.rules.meaning import Meaning
from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.shell import base_name
from rematch_git.sessions.steps import Action


@dataclass(frozen=True, slots=True)
class Contradiction:
    asking: Meaning
    banning: Meaning
    thing: str  # the command, glob, tool or choice that one asks for and the other rules out

    @property
    def key(self) -> frozenset[object]:
        """Equal for the same pair in other files, or at another revision."""
        return frozenset((self.asking.key, self.banning.key))


def contradictions(meanings: Iterable[Meaning]) -> list[Contradiction]:
    """Those among rules and entries for the same work. A rule that several files repeat is reported once."""
    asking = [meaning for meaning in meanings if meaning.told or meaning.choices]
    found: dict[object, Contradiction] = {}
    for one, other in _pairs_on_one_topic(asking):
        if _apply_together(one, other) and (pair := contradiction_between(one, other)):
            found.setdefault(pair.key, pair)
    return list(found.values())


def _pairs_on_one_topic(meanings: Sequence[Meaning]) -> list[tuple[Meaning, Meaning]]:
    """The pairs of which one rules out something about which the other has a wish, in the given order."""
    ruling_out = defaultdict(list)
    for at, meaning in enumerate(meanings):
        for topic in set(_ruled_out(meaning)):
            ruling_out[meaning.reach, topic].append(at)
    pairs = {
        (min(at, other), max(at, other))
        for at, meaning in enumerate(meanings)
        for topic in set(_wished(meaning))
        for other in ruling_out.get((meaning.reach, topic), ())
        if other != at
    }
    return [(meanings[one], meanings[other]) for one, other in sorted(pairs)]


def _ruled_out(meaning: Meaning) -> Iterator[object]:
    """A topic is a choice, a program, or else a whole kind of step."""
    yield from (choice.reversed() for choice in meaning.choices)
    for never in (each.never for each in meaning.told if isinstance(each, Ban)):
        for value in never.values:
            yield from (never.action is Action.RUN and RunPattern(value).programs) or [never.action]


def _wished(meaning: Meaning) -> Iterator[object]:
    yield from meaning.choices
    for each in meaning.told:
        wish = each.must if isinstance(each, Requirement) else each.when if isinstance(each, Ban) else None
        if wish:
            yield wish.action
            # Any word may be the program, since a wrapper such as `uv run` can stand before it.
            words = (word for value in wish.values for word in value.replace("|", " ").split())
            yield from (base_name(word.strip("'\"*")) for word in words)


def contradiction_between(one: Meaning, other: Meaning) -> Contradiction | None:
    """Compare what two ask for, whether or not they apply to the same work."""
    for ours, theirs in product(one.told, other.told):
        if thing := _banned_demand(ours, theirs):
            return Contradiction(one, other, thing)
        if thing := _banned_demand(theirs, ours):
            return Contradiction(other, one, thing)
    opposed = (choice for choice in sorted(one.choices) if choice.reversed() in other.choices)
    return next((Contradiction(one, other, choice.wanted) for choice in opposed), None)


def _apply_together(one: Meaning, other: Meaning) -> bool:
    """Whether they are for the same work. A rule for one part of a project may well be an exception."""
    if one.reach != other.reach or one.key == other.key:
        return False
    a, b = one.entry, other.entry
    if not a or not b:
        return True
    related = a.id in (b.replaces, b.sibling_of) or b.id in (a.replaces, a.sibling_of)
    on_other_branches = a.branch and b.branch and a.branch != b.branch
    for_other_models = a.families and b.families and set(a.families).isdisjoint(b.families)
    return not (related or on_other_branches or for_other_models)


def _banned_demand(asking: Expectation, banning: Expectation) -> str | None:
    """What `asking` calls for, if `banning` leaves no way to do it."""
    if isinstance(asking, Requirement):
        things = [banned(must, banning) for must in asking.must.choices]
        return things[0] if all(things) else None
    if not (isinstance(asking, Ban) and asking.when and isinstance(banning, Ban)):
        return None
    # A ban's `when` says what to do instead, unless it includes the banned step. Beside "never force-push",
    # `git push` is only the occasion.
    if asking.when.action is not Action.RUN or any(covers(asking.when, way) for way in ways_of(asking.never)):
        return None
    # With "use X, never Y" beside "use Y, never X", each bans what the other wants.
    if banning.when and any(covers(asking.never, way) for way in ways_of(banning.when)):
        return next((way for way in ways_of(asking.when) if covers(banning.never, way)), None)
    return banned(asking.when, banning)
