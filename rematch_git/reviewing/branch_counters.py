"""Counters by branch, in a table that stays short when a year has brought thousands of branches."""

from collections.abc import Mapping

from rematch_git.entries.counters import Counters

_MOST = 10


def on_branches(*sides: Mapping[str, Counters]) -> dict[str, list[Counters]]:
    """Return the rows of the table: for each label, the counters on each side.

    With two sides, only branches that differ are listed. Those that gained the most matched sessions are
    named, and the rest are summed.
    """
    was, now = sides if len(sides) == 2 else ({}, sides[0])
    nothing = Counters()
    names = sorted(name for name in {*was, *now} if was.get(name) != now.get(name))
    names.sort(key=lambda name: was.get(name, nothing).matched - now.get(name, nothing).matched)
    named = names if len(names) <= _MOST else names[: _MOST - 1]
    found = {f"on {name}": [side.get(name, nothing) for side in sides] for name in sorted(named)}
    if rest := names[len(named) :]:
        sums = [sum((side.get(name, nothing) for name in rest), nothing) for side in sides]
        found[f"on {len(rest):,} other branches"] = sums
    return found
