"""A diff for the reviewer of a pull request."""

import re
from collections.abc import Iterable, Iterator

from rematch_git.cli.diff_text import (
    HEADINGS,
    breakdown,
    decision_line,
    field_lines,
    heading,
    rule_lines,
    summary_row,
)
from rematch_git.cli.escaping import markdown_text
from rematch_git.cli.output import plural
from rematch_git.core.replay.shown import Shown
from rematch_git.workflows.diff import Change, Diff, EntryDiff


def markdown(found: Diff) -> str:
    return "\n\n".join(_blocks(found))


def _blocks(found: Diff) -> Iterator[str]:
    yield "## rematch"
    yield f"{markdown_text(heading(found))}." + ("" if found.entries else " No entry differs.")
    if unread := {problem.path for problem in (*found.b.view.problems, *found.b.view.ledger.problems())}:
        yield f"**{plural(len(unread), 'file')} could not be read**, which `rematch check` explains."
    if found.entries:
        yield _table(HEADINGS, map(summary_row, found.entries))
    for entry in found.entries:
        if entry.change not in (Change.COUNTERS, Change.REPLAYED):
            yield from _details(entry)
    for file in found.rules.files:
        yield f"### {markdown_text(file.path)}"
        yield f"{markdown_text(file.summary)}."
        if file.rules:
            yield _fenced(rule_lines(file))
    if found.rules.notices:
        yield "### Look at these"
        yield "\n".join(f"- {markdown_text(f'{n.path}:{n.line}: {n.message}')}" for n in found.rules.notices)
    if found.replays:
        yield "### Replays"
        yield "\n".join(map(_replay, found.replays))
    if found.policy:
        yield "### Policy"
        yield _fenced(field_lines(found.policy))
    if rows := [[entry.id, *row] for entry in found.entries for row in breakdown(entry)]:
        yield "<details><summary>Counters by model family and by branch</summary>"
        yield _table(["entry", "sessions", *HEADINGS[3:]], rows)
        yield "</details>"


def _details(entry: EntryDiff) -> Iterator[str]:
    yield f"### {markdown_text(entry.id)}"
    if entry.b and not any(change.field == "text" for change in entry.fields):
        yield f"> {markdown_text(entry.b.text)}"
    if entry.fields:
        yield _fenced(field_lines(entry.fields))
    if entry.decisions:
        yield "\n".join(f"- {markdown_text(decision_line(decision))}" for decision in entry.decisions)


def _replay(each: Shown) -> str:
    name, because, setting = map(markdown_text, (each.name, each.because, each.setting))
    return f"- {name}: **{each.headline}**, {because} ({setting}). {each.next}"


def _fenced(lines: Iterable[str]) -> str:
    """The fence is longer than any run of backticks inside it, so nothing can close it early."""
    body = "\n".join(lines)
    fence = "`" * (max(map(len, ["``", *re.findall("`+", body)])) + 1)
    return f"{fence}diff\n{body}\n{fence}"


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["--:" if name in HEADINGS[3:] else "---" for name in headings]
    lines = [headings, rule, *(list(map(markdown_text, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
