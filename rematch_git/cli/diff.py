"""`rematch diff`"""

import click

from rematch_git.cli.diff_text import (
    HEADINGS,
    breakdown,
    decision_line,
    field_lines,
    heading,
    rule_lines,
    summary_row,
)
from rematch_git.cli.options import json_option
from rematch_git.cli.output import print_json, print_table, say, warn
from rematch_git.core.plain import plain_line
from rematch_git.store.repository import Repository
from rematch_git.workflows.diff import Diff, diff


@click.command("diff")
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option("--working", is_flag=True, help="Take this clone's working tree and waiting rows as B.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "markdown", "json"]),
    default="table",
    help="markdown suits a pull request.",
)
@json_option
def command(a: str | None, b: str | None, working: bool, form: str, as_json: bool) -> None:
    """Compare entries, statuses and raw counters between two revisions, without a checkout.

    B is HEAD unless you name it. A..B is the same as A B, and A...B shows only what B did since it left A.
    With no revision, it shows what this branch did since it left the default branch.
    Changed rules of CLAUDE.md and its kin are shown with their cost; --json lists only entries.

    \b
    Examples:
      rematch diff main feature
      rematch diff origin/main...HEAD --format markdown
      rematch diff --working
    """
    found = diff(Repository.open(), a, b, working=working)
    for side in (found.a, found.b):
        for problem in (*side.view.problems, *side.view.ledger.problems()):
            warn(f"left out of {side.name}: {problem}")
    if as_json or form == "json":
        print_json(found.entries)
    elif form == "markdown":
        from rematch_git.cli.diff_markdown import markdown

        say(markdown(found))
    else:
        print_diff(found)


def print_diff(found: Diff) -> None:
    say(heading(found), "")
    if found.entries:
        rows = [row for entry in found.entries for row in (summary_row(entry), *_indented(breakdown(entry)))]
        print_table(HEADINGS, rows)
    else:
        say("No entry differs.")
    for entry in found.entries:
        if lines := [*field_lines(entry.fields), *map(decision_line, entry.decisions)]:
            say("", entry.id, *(f"  {line}" for line in lines))
    for file in found.rules.files:
        say("", plain_line(f"{file.path}: {file.summary}"), *(f"  {line}" for line in rule_lines(file)))
    if found.rules.notices:
        say("", *(plain_line(str(notice)) for notice in found.rules.notices))
    for each in found.replays:
        say("", f"replay of {each.name}", f"  {plain_line(each.summary)}", f"  {each.next}")
    if found.policy:
        say("", "policy", *(f"  {line}" for line in field_lines(found.policy)))


def _indented(rows: list[list[str]]) -> list[list[str]]:
    return [[f"· {name}", "", "", *counters] for name, *counters in rows]
