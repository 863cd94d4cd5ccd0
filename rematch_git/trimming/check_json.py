"""What `rematch trim --check --json` prints."""

from rematch_git.base.secrets import redact
from rematch_git.rules.rule import Rule
from rematch_git.trimming.checking import Check, Cost
from rematch_git.trimming.comparing import Fate


def check_json(found: Check) -> dict[str, object]:
    def entry(fate: Fate, **more: object) -> dict[str, object]:
        rule = fate.rule
        return {"id": rule.id, "source": rule.source, "line": rule.line, "text": redact(rule.text), **more}

    def place(rule: Rule) -> dict[str, object]:
        return {"source": rule.source, "line": rule.line, "text": redact(rule.text)}

    def tokens(cost: Cost) -> dict[str, int | None]:
        return {"before": cost.before, "after": cost.after, "expected": cost.expected}

    figures = ("to", "sessions", "loaded", "uses", "late", "tokens")
    return {
        "tokens": tokens(found.costs[0]),
        "hosts": {cost.host: tokens(cost) for cost in found.costs},
        "lost": [entry(fate) for fate in found.lost],
        "buried": [entry(fate, to=fate.now[0].source, why=fate.buried) for fate in found.buried],
        "hidden": [{"to": move.to, "tokens": move.tokens, "why": move.hides_cost} for move in found.hidden],
        "ignored_files": [{"to": name, "by": line} for name, line in found.ignored.items()],
        "moved": [
            {name: getattr(move, name) for name in figures}
            | {"arrives": {host: way.kind for host, way in move.ways}, "paths": move.way.paths}
            | {"pointers": [*map(redact, move.pointers)]}
            | {"left_to_the_agent": [*map(entry, move.left_to_the_agent)]}
            for move in found.moves
        ],
        "reworded": [
            entry(fate, now=[*map(place, fate.now)], breaches=found.breaches.get(fate.rule.id))
            for fate in found.having("reworded")
        ],
        "removed": [
            entry(fate, why="description" if fate.outcome == "removed" else fate.outcome)
            for fate in found.fates
            if fate.outcome in ("stale", "repeat", "removed") and not fate.buried
        ],
        "accepted": [
            entry(fate, why=found.accepted[fate.rule.id], breaches=found.breaches.get(fate.rule.id))
            for fate in found.given_up
        ],
        "added": [*map(place, found.added)],
        "warnings": found.warnings,
        "records": found.records,
    }
