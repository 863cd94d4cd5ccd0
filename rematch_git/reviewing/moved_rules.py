"""The moves and losses that `rematch trim --check` finds, as `diff` and `check` report them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rematch_git.output.spans import line_of
from rematch_git.reviewing.findings import CheckFinding, FindingKind, Level
from rematch_git.rules.changes import RuleFileChange
from rematch_git.trimming.check_page import hidden_line, move_line, reason
from rematch_git.trimming.checking import Check
from rematch_git.trimming.quoting import quoted


def without_moves(changes: Sequence[RuleFileChange], found: Check) -> tuple[RuleFileChange, ...]:
    """A rule that went to another file is then counted as moved, and not as removed and added."""
    fates = [fate for move in found.moves for fate in move.fates if fate.now[0].source != fate.rule.source]
    left = {fate.rule.place for fate in fates}
    arrived = {rule.place for fate in fates for rule in fate.now}
    # The part of a split code block that stayed is neither new nor reworded.
    split = [fate for fate in found.fates if fate.is_split]
    wholes = {fate.rule.place for fate in split}
    pieces = {rule.place for fate in split for rule in fate.now if rule.source == fate.rule.source}

    def of_file(file: RuleFileChange) -> RuleFileChange:
        rules = [replace(each, b=None) if each.b and each.b.place in pieces else each for each in file.rules]
        out = [each for each in rules if each.a and not each.b and each.a.place in left]
        into = [each for each in rules if each.b and not each.a and each.b.place in arrived]
        others = tuple(
            each
            for each in rules
            if each not in out and each not in into and (each.b or (each.a and each.a.place not in wholes))
        )
        return replace(file, rules=others, moved=(len(out), len(into)))

    return tuple(map(of_file, changes))


def notices(found: Check) -> Iterator[CheckFinding]:
    """None is an error, since a team may drop a rule on purpose."""
    for fate in found.lost:
        cause = f"the instruction {quoted(fate.rule)} is in no file any more"
        remedy = f'put it back, or run `rematch trim --check --accept "{fate.rule.id}=the reason"`'
        yield CheckFinding(Level.NOTICE, FindingKind.LOST_INSTRUCTION, fate.rule.source, 1, cause, remedy)
    for fate in found.buried:
        cause, now = f"the instruction {quoted(fate.rule)} would not arrive in time", fate.now[0]
        yield CheckFinding(
            Level.NOTICE, FindingKind.BURIED_INSTRUCTION, now.source, now.line, cause, fate.buried
        )
    for fate in found.given_up:
        cause, why = (
            f"the instruction {quoted(fate.rule)} was given up on purpose",
            reason(found, fate.rule.id),
        )
        yield CheckFinding(
            Level.NOTICE, FindingKind.DROPPED_INSTRUCTION, fate.rule.source, 1, cause, f"the reason: {why}"
        )
    for move in found.hidden:
        cause, remedy = line_of(hidden_line(move)).rstrip("."), "point to it without `@`, or give it `paths:`"
        yield CheckFinding(Level.NOTICE, FindingKind.HIDDEN_COST, move.to, 1, cause, remedy)
    for move in found.moves:
        cause, remedy = line_of(move_line(move)).rstrip("."), "`rematch diff` shows more"
        yield CheckFinding(
            Level.NOTICE, FindingKind.RULES_MOVED, move.to, move.fates[0].now[0].line, cause, remedy
        )
