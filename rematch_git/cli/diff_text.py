"""The wording that the terminal and the Markdown form of a diff share."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple
from difflib import unified_diff

from rematch_git.cli.branch_counters import on_branches
from rematch_git.cli.output import plural
from rematch_git.core.counters import Counters
from rematch_git.core.decision import Decision, Status
from rematch_git.core.plain import plain_line
from rematch_git.core.review.changes import LONG_FIELDS, FieldChange
from rematch_git.core.rulebook.changes import RuleFileChange
from rematch_git.core.secrets import redact
from rematch_git.core.times import day
from rematch_git.workflows.diff import Change, Diff, EntryDiff, Side
from rematch_git.workflows.listing import Listed

HEADINGS = ["entry", "change", "status", "matched", "recurrence", "harm"]
_RULES_SHOWN = 40  # for each file
_RULE_SHOWN = 400  # characters


def heading(found: Diff) -> str:
    return f"From {_side(found.a)} to {_side(found.b)}"


def _side(side: Side) -> str:
    short = (side.commit or "")[:7]
    if not short or side.name.startswith(short):
        return short or side.name
    return f"{side.name} at {short}"


def summary_row(entry: EntryDiff) -> list[str]:
    a, b = entry.a, entry.b
    restarted = a and b and (a.version, a.round) != (b.version, b.round) and b.status is Status.PROVISIONAL
    change = "revived" if entry.change is Change.STATUS else "edited, new trial"
    sides = [side for side in (a, b) if side]
    totals = [Counters(side.matched, side.recurrence, side.harm) for side in sides]
    status = _moved(_status(side) for side in sides)
    return [entry.id, change if restarted else entry.change, status, *_counters(totals)]


def _status(side: Listed) -> str:
    if side.advice:
        return f"{side.advice.finding} (in {side.in_place})"
    return f"{side.status} (replaced by {side.replaced_by})" if side.replaced_by else side.status


def breakdown(entry: EntryDiff) -> list[list[str]]:
    """A name and three counters, for each model family, and for the branches whose counters differ."""
    sides = [side for side in (entry.a, entry.b) if side]
    families = sorted({name for side in sides for name in side.models})
    parts = {f"by {name}": [side.models.get(name, Counters()) for side in sides] for name in families}
    parts |= on_branches(*(side.branches for side in sides))
    return [[label, *_counters(counters)] for label, counters in parts.items()]


def _counters(sides: list[Counters]) -> list[str]:
    return [_moved(values) for values in zip(*map(astuple, sides), strict=True)]


def _moved(values: Iterable[object]) -> str:
    return " → ".join(dict.fromkeys(map(str, values)))


def field_lines(fields: Iterable[FieldChange]) -> Iterator[str]:
    for change in fields:
        if change.field in LONG_FIELDS:
            yield f"  {change.field}:"
            lines = list(unified_diff(change.a.splitlines(), change.b.splitlines(), lineterm="", n=2))
            yield from (
                "    …" if line[0] == "@" else f"{line[0]}   {line[1:]}".rstrip() for line in lines[3:]
            )
        else:
            sides = (("-", change.a), ("+", change.b))
            yield from (f"{sign} {change.field}: {plain_line(value)}" for sign, value in sides if value)


def rule_lines(file: RuleFileChange) -> Iterator[str]:
    """Each rule that changed, with its line and its tokens."""
    for change in file.rules[:_RULES_SHOWN]:
        for sign, rule in (("-", change.a), ("+", change.b)):
            if rule:
                text = plain_line(redact(rule.text), _RULE_SHOWN)
                yield f"{sign} line {rule.line}, {plural(rule.tokens, 'token')}: {text}"
    if file.rules[_RULES_SHOWN:]:
        yield f"  and {len(file.rules) - _RULES_SHOWN:,} more"


def decision_line(decision: Decision) -> str:
    return plain_line(f"{day(decision.at)} {decision.verb}: {decision.because}")
