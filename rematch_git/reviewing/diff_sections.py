"""What `rematch diff` says, as blocks for the terminal and for Markdown."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from difflib import unified_diff

from rematch_git.base.plain import plain_line
from rematch_git.base.secrets import redact
from rematch_git.base.times import day
from rematch_git.entries.counters import COUNTERS_EXPLAINED, Counters
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry
from rematch_git.expectations.wording import in_words
from rematch_git.output.blocks import (
    Block,
    Bullets,
    Cell,
    Changes,
    Document,
    Lines,
    Notice,
    Prose,
    Quotes,
    Section,
    Table,
)
from rematch_git.output.numbers import counted
from rematch_git.output.spans import Private, Strong, Text, Verbatim
from rematch_git.replaying.shown_result import Shown
from rematch_git.reviewing.branch_counters import on_branches
from rematch_git.reviewing.diff import Change, Diff, EntryDiff, Side
from rematch_git.reviewing.field_changes import LONG_FIELDS, FieldChange
from rematch_git.reviewing.rule_review import PrivateFinding, RuleReview
from rematch_git.rules.changes import RuleFileChange
from rematch_git.trimming.check_page import move_sections
from rematch_git.workflows.listing import QUIET_SHOWN, Listed

_COUNTERS = ("matched", "recurrence", "harm")
_TOKENS = (
    "Tokens are estimates for each agent's usual model. `rematch trim --check` counts for the models of a "
    "clone's past sessions, so its figures can differ."
)
_RULES_SHOWN = 40  # for each file
_RULE_SHOWN = 400  # characters


def document_of(found: Diff) -> Document:
    return Document(f"rematch diff: from {_side(found.a)} to {_side(found.b)}", [*_blocks(found)])


def _blocks(found: Diff) -> Iterator[Block]:
    if unread := {problem.path for problem in (*found.b.view.problems, *found.b.view.ledger.problems())}:
        yield Notice(f"{counted(len(unread), 'file')} could not be read. `rematch check` says why.")
    added, followed = _quiet(found, Change.ADDED), _quiet(found, Change.COUNTERS)
    entries = [entry for entry in found.entries if entry.id not in added and entry.id not in followed]
    if entries:
        yield _table(("entry", "change", "status"), map(_summary_row, entries))
        yield Prose(COUNTERS_EXPLAINED, method=True)
    elif not found.entries:
        yield Prose("No entry differs.")
    if followed:
        yield Prose(
            f"{len(followed):,} tracked rules applied in new sessions, and none of them was broken there."
        )
    yield from map(_entry, entries)
    if added:
        yield Section(
            f"{len(added):,} newly tracked rules", [Bullets([*map(_newly_tracked, added.values())])]
        )
    if found.rules.costs:
        yield Prose(found.rules.costs)
        yield Prose(_TOKENS, method=True)
    yield from _rule_files(found.rules)
    yield Section("Replays", [Bullets([*map(_replay, found.replays)])])
    yield Section("Policy", [Changes([*field_lines(found.policy)])])
    parts = _table(("entry", "sessions"), (row for entry in entries for row in _breakdown(entry)))
    yield Section("Counters by model family and by branch", [parts], folded=True)


def _quiet(found: Diff, change: Change) -> dict[str, Entry]:
    """By id, the tracked rules that changed in this way, with no new trouble. It is empty if they are few."""
    quiet = {}
    for each in found.entries:
        if each.change is change and each.b and each.b.advice and not each.replays:
            entry, a, b = found.b.view.library[each.id].entry, each.a, each.b
            is_plain = not (entry.enforcement or entry.guard or entry.allow or entry.pinned or entry.tasks)
            same_finding = not a or not a.advice or b.is_quiet or a.advice.finding == each.b.advice.finding
            if (
                (b.recurrence, b.harm) == ((a.recurrence, a.harm) if a else (0, 0))
                and same_finding
                and (a or is_plain)
            ):
                quiet[each.id] = entry
    return quiet if len(quiet) > QUIET_SHOWN else {}


def _newly_tracked(entry: Entry) -> Text:
    expects = in_words(entry.expect) if entry.expect else "nothing"
    rule = plain_line(entry.text, _RULE_SHOWN // 2)
    return Strong(entry.id), Verbatim(f' ({entry.in_place}): "{rule}" Expects: {plain_line(expects)}')


def _table(labels: tuple[str, ...], rows: Iterable[list[str]]) -> Table:
    """Make a table with the columns that `labels` names, followed by the three counters."""
    return Table((*labels, *_COUNTERS), [[*map(Cell, row)] for row in rows], "<" * len(labels) + ">>>")


def _entry(entry: EntryDiff) -> Section:
    """Make an entry's section. It is empty if only the counters changed, since the table shows those."""
    needs_text = entry.change not in (Change.COUNTERS, Change.REPLAYED) and not any(
        change.field == "text" for change in entry.fields
    )
    decisions = [Verbatim(f"{day(each.at)} {each.verb}: {each.because}") for each in entry.decisions]
    return Section(
        entry.id,
        [
            Quotes([Cell(entry.b.text)] if entry.b and needs_text else [], private=False),
            Changes([*field_lines(entry.fields)]),
            Bullets(decisions),
        ],
    )


def _rule_files(review: RuleReview) -> Iterator[Section]:
    if followed := review.followed:
        is_private = any(rule.source in review.untracked for fate in followed.fates for rule in fate.now)
        yield from (replace(section, private=is_private) for section in move_sections(followed))
    for file in review.files:
        blocks: list[Block] = [Bullets([Verbatim(file.summary)]), Changes([*_rule_lines(file)])]
        yield Section(file.path, blocks, private=file.path in review.untracked)
    notices: list[Text] = []
    for notice in review.notices:
        line = f"{notice.path}:{notice.line}: {notice.message}"
        notices.append(Private(line) if isinstance(notice, PrivateFinding) else line)
    yield Section("Problems in the rules", [Lines(notices)])


def _replay(each: Shown) -> Text:
    return (
        Verbatim(f"{each.name}: "),
        Strong(each.headline),
        Verbatim(f", {each.because} ({each.setting}). "),
        each.next,
    )


def _side(side: Side) -> str:
    short = (side.commit or "")[:7]
    if not short or side.name.startswith(short):
        return short or side.name
    return f"{side.name} at {short}"


def _summary_row(entry: EntryDiff) -> list[str]:
    a, b, restarted = entry.a, entry.b, _is_restarted(entry)
    change = "revived" if entry.change is Change.STATUS else "edited, counters reset"
    sides = [side for side in (a, b) if side]
    totals = [Counters(side.matched, side.recurrence, side.harm) for side in sides]
    status = _moved(_status(side) for side in sides)
    if restarted:  # an arrow from the old trial's count to 0 would look like an improvement
        was, now = map(astuple, totals)
        counts = [f"{new} (old trial: {old})" if old else str(new) for old, new in zip(was, now, strict=True)]
        return [entry.id, change, status, *counts]
    return [entry.id, entry.change, status, *_counters(totals)]


def _is_restarted(entry: EntryDiff) -> bool:
    a, b = entry.a, entry.b
    return bool(a and b and (a.version, a.round) != (b.version, b.round) and b.status is Status.PROVISIONAL)


def _status(side: Listed) -> str:
    if side.advice:
        return f"{side.advice.finding} (in {side.in_place})"
    return f"{side.status} (replaced by {side.replaced_by})" if side.replaced_by else side.status


def _breakdown(entry: EntryDiff) -> list[list[str]]:
    """A row for each model family, and one for each branch whose counters differ."""
    sides = [side for side in (None if _is_restarted(entry) else entry.a, entry.b) if side]
    families = sorted({name for side in sides for name in side.models})
    parts = {f"by {name}": [side.models.get(name, Counters()) for side in sides] for name in families}
    parts |= on_branches(*(side.branches for side in sides))
    return [[entry.id, label, *_counters(counters)] for label, counters in parts.items()]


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


def _rule_lines(file: RuleFileChange) -> Iterator[str]:
    """Each rule that changed, with its line and its tokens."""
    for change in file.rules[:_RULES_SHOWN]:
        for sign, rule in (("-", change.a), ("+", change.b)):
            if rule:
                text = plain_line(redact(rule.text), _RULE_SHOWN)
                yield f"{sign} line {rule.line}, {counted(rule.tokens, 'token')}: {text}"
    if file.rules[_RULES_SHOWN:]:
        yield f"  and {len(file.rules) - _RULES_SHOWN:,} more"
