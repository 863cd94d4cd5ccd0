"""Whether one pattern takes in all the steps of another, judged by the patterns alone."""

import shlex
from collections.abc import Iterator
from functools import cache
from itertools import islice, product

from rematch_git.expectations.forms import Ban, Expectation
from rematch_git.expectations.patterns import Pattern, search
from rematch_git.sessions.meanings import Reach, meanings_of
from rematch_git.sessions.predicate import matching_paths
from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Action

_MOST_SPELLINGS = 50
_run_pattern = cache(RunPattern)


def banned(wanted: Pattern, banning: Expectation) -> str | None:
    """If every way of doing what is wanted is banned, returns the first of them."""
    never = banning.never if isinstance(banning, Ban) else None
    if not never or never.action is not wanted.action or never.adds or never.by:
        return None
    if isinstance(banning, Ban) and wanted.values[0].split()[0] in banning.spared:
        return None
    # A ban that holds only in some folders leaves room for the step in the others.
    if never.outside or (never.within and wanted.within[:1] != never.within[:1]):
        return None
    ways = list(ways_of(wanted))
    return (
        ways[0] if ways and all(covers(never, way) and not _is_provided(never, way) for way in ways) else None
    )


def _is_provided(never: Pattern, way: str) -> bool:
    """Whether the banned command stands only behind a runner such as `uv run`, which the ban may allow."""
    commands = commands_in(way) or () if never.action is Action.RUN else ()
    reaches = {RunPattern(value).reach(meanings_of(each)) for value in never.values for each in commands}
    return reaches - {None} == {Reach.PROVIDED}


def ways_of(pattern: Pattern) -> Iterator[str]:
    """Yield plain examples of what a pattern matches: its globs, or each command, as `npm i` and `npm add`
    for `npm i|add`.
    """
    for value in pattern.included:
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
        is_named = any(
            _run_pattern(value).matches(command) for value in pattern.values for command in commands
        )
        return is_named and not (pattern.unless and search(pattern.unless, way) is not False)
    if pattern.action is Action.TOOL:
        return way.lower() in map(str.lower, pattern.values)
    # Try a sample path of the glob. Taken as a path itself, `src/**` would wrongly be covered by `src/*`.
    sample = way.replace("**", "a/b").replace("*", "c")
    return not pattern.unless and (way in pattern.values or bool(matching_paths(pattern.values, [sample])))
