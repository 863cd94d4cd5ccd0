"""Matching the entries that track rules to the audit's results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rematch_git.auditing.results import Audit, Result, TrackingEntry
from rematch_git.entries.entry import Entry
from rematch_git.rules.in_place import RuleLocation, locate_rules
from rematch_git.rules.rule import Rulebook


def result_for(entry: Entry, places: Mapping[str, RuleLocation], audit: Audit) -> Result | None:
    """Find the audit's result for an entry.

    If its rule has several, the one with the entry's expectation is chosen.
    """
    place = places[entry.id]
    results = [
        each for each in audit.results if (each.rule.source, each.rule.line) == (place.file, place.line)
    ]
    if same := [each for each in results if asks_the_same(entry, each)]:
        return same[0]
    is_only_entry = sum(other.place == place.place for other in places.values()) == 1
    return results[0] if len(results) == 1 and is_only_entry else None


def asks_the_same(entry: Entry, result: Result) -> bool:
    if not entry.expect or not result.expectation:
        return False
    return entry.expect.demand() == result.expectation.demand()


def with_entries(audit: Audit, entries: Sequence[Entry]) -> Audit:
    """Give each result the entry that tracks its rule in the present wording."""
    places = locate_rules(entries, Rulebook(tuple(result.rule for result in audit.rules)))
    tracked = {
        result.id: replace(result, entry=TrackingEntry(entry.id, entry.enforcement))
        for entry in entries
        if places[entry.id].state == "held" and (result := result_for(entry, places, audit))
    }
    return replace(audit, results=tuple(tracked.get(result.id, result) for result in audit.results))
