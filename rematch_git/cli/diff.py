"""`rematch diff`"""

import click

from rematch_git.cli.options import json_option, private_option
from rematch_git.cli.output import print_json, warn
from rematch_git.output.markdown import markdown_of
from rematch_git.output.terminal import print_document
from rematch_git.reviewing.diff import diff
from rematch_git.reviewing.diff_sections import document_of
from rematch_git.store.repository import Repository


@click.command("diff")
@click.argument("a", required=False)
@click.argument("b", required=False)
@click.option(
    "--working", is_flag=True, help="Take the working tree as B, with counters that are not committed yet."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "markdown", "json"]),
    default="table",
    help="Use markdown for a pull request.",
)
@private_option
@json_option
def command(
    a: str | None, b: str | None, working: bool, form: str, include_private: bool, as_json: bool
) -> None:
    """Show how entries, their counters and your rule files differ between revisions A and B.

    B is HEAD unless you name it. A..B is the same as A B, and A...B shows only what B did since it left A.
    With no revision, it shows what this branch did since it left the default branch. It needs no checkout.

    For rule files such as CLAUDE.md, it shows each changed rule and how many tokens it costs. --json lists
    only the entries.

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
        click.echo(markdown_of(document_of(found), include_private=include_private).encode(), nl=False)
    else:
        print_document(document_of(found))
