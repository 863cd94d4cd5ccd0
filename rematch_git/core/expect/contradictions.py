"""Expectations that cannot both be met: one asks for what the other bans.

One rule may ask for `git push` while another bans `git push --force`, and both can be followed. So two
expectations contradict each other only if the ban covers every plain way of doing what is asked.
"""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product

from rematch_git.core.expect.expectation import Ban, Expectation, Requirement
from rematch_git.core.expect.patterns import Pattern, search
from rematch_git.core.expect.run_patterns import RunPattern
from rematch_git.core.predicate import matching_paths
from rematch_git.core.shell import commands_in
from rematch_git.core.steps import Action

_MOST_SPELLINGS = 50


@dataclass(frozen=True, slots=True)
class Contradiction:
    step: str  # a command, a glob or a tool
    first_asks: bool  # whether the first side asks for it, and the second bans it


def contradiction(first: Iterable[Expectation], second: Iterable[Expectation]) -> Contradiction | None:
    """The first contradiction between two rules or entries, each given as all that it expects."""
    for ours, theirs in product(first, second):
        if step := banned_demand(ours, theirs):
            return Contradiction(step, first_asks=True)
        if step := banned_demand(theirs, ours):
            return Contradiction(step, first_asks=False)
    return None


def banned_demand(asking: Expectation, banning: Expectation) -> str | None:
    """What `asking` calls for, if `banning` leaves no way to do it."""
    if isinstance(asking, Requirement):
        return banned(asking.must, banning)
    if not (isinstance(asking, Ban) and asking.when and isinstance(banning, Ban)):
        return None
    # A ban can ask for something too: "use pnpm, never npm" asks for its `when`, pnpm. But a `when` that
    # covers the banned command asks for nothing: "when you push, never force" does not ask for a push.
    if asking.when.action is not Action.RUN or any(covers(asking.when, way) for way in _ways(asking.never)):
        return None
    if banning.when and any(covers(asking.never, way) for way in _ways(banning.when)):
        return next((way for way in _ways(asking.when) if covers(banning.never, way)), None)
    return banned(asking.when, banning)


def banned(wanted: Pattern, banning: Expectation) -> str | None:
    """If every way of doing what is wanted is banned, returns the first of them."""
    never = banning.never if isinstance(banning, Ban) else None
    if not never or never.action is not wanted.action or never.adds:
        return None
    ways = list(_ways(wanted))
    return ways[0] if ways and all(covers(never, way) for way in ways) else None


def _ways(pattern: Pattern) -> Iterator[str]:
    """Spells out the alternatives: `npm i|add` gives `npm i` and `npm add`."""
    for value in pattern.values:
        if pattern.action is not Action.RUN:
            yield value
            continue
        choices = (word.split("|") for word in shlex.split(value))
        for words in islice(product(*choices), _MOST_SPELLINGS):
            yield shlex.join(word.rstrip("*") or "x" for word in words)


def covers(pattern: Pattern, way: str) -> bool:
    """Whether the pattern matches a command, a tool, or all files of a glob."""
    if pattern.action is Action.RUN:
        commands = commands_in(way) or ()
        is_named = any(RunPattern(value).matches(command) for value in pattern.values for command in commands)
        return is_named and not (pattern.unless and search(pattern.unless, way) is not False)
    if pattern.action is Action.TOOL:
        return way.lower() in map(str.lower, pattern.values)
    # Try a sample path of the glob. Taken as a path itself, `src/**` would wrongly be covered by `src/*`.
    sample = way.replace("**", "a/b").replace("*", "c")
    return not pattern.unless and (way in pattern.values or bool(matching_paths(pattern.values, [sample])))
