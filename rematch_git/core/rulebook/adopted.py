"""Which row of an audit an entry in place stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rematch_git.core.entry import Entry
from rematch_git.core.expect.expectation import Expectation
from rematch_git.core.rulebook.audited import Audit, AuditedRule
from rematch_git.rules.english.reader import demand_of
from rematch_git.rules.in_place import RuleLocation, locate_rules
from rematch_git.rules.rule import Rule, Rulebook


def row_of(entry: Entry, places: Mapping[str, RuleLocation], audit: Audit) -> AuditedRule | None:
    """A rule that makes several demands has a row, and an entry, for each."""
    found = places[entry.id]
    rows = [row for row in audit.rules if (row.source, row.line) == (found.file, found.line)]
    same = [row for row in rows if asks_the_same(entry, row)]
    is_alone = sum(other.place == found.place for other in places.values()) == 1
    return same[0] if same else rows[0] if len(rows) == 1 and is_alone else None


def asks_the_same(entry: Entry, row: AuditedRule) -> bool:
    if not entry.expect or not row.expect:
        return False
    return demand_of(entry.expect) == demand_of(Expectation.of(row.expect))


def with_entries(audit: Audit, entries: Sequence[Entry]) -> Audit:
    """Each rule with the entry that tracks it in its present wording."""
    rules = (
        Rule(row.text, row.line or 1, lead=row.lead, source=row.source, id=row.id) for row in audit.rules
    )
    places = locate_rules(entries, Rulebook(tuple(rules)))
    tracked = {
        row.id: replace(row, tracked_as=entry.id, enforced=entry.enforcement)
        for entry in entries
        if places[entry.id].state == "held" and (row := row_of(entry, places, audit))
    }
    return replace(audit, rules=tuple(tracked.get(row.id, row) for row in audit.rules))
