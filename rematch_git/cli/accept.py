"""`rematch accept`"""

from typing import Any

import click

from rematch_git.cli import drafts
from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json
from rematch_git.workflows.learning import inbox


@click.command("accept")
@click.argument("name", metavar="ID")
@click.option("--edit", "in_editor", is_flag=True, help="Change it in your editor first.")
@drafts.amendment_options
@commit_option
@json_option
def command(name: str, in_editor: bool, no_commit: bool, as_json: bool, **amendments: Any) -> None:
    """Put a proposal through the gate and on trial, and commit it.

    A proposal that the gate refuses stays in the inbox. One that you declined can still be accepted.

    \b
    Examples:
      rematch accept pnpm-npm
      rematch accept pnpm-npm --as use-pnpm --text "Install packages with pnpm."
    """
    if in_editor and not drafts.has_terminal():
        raise click.UsageError("--edit needs a terminal; use --text and the other options.")
    repo = repository()
    proposal = inbox.find(repo, name, declined_too=True)
    entry = drafts.amended(proposal.entry, amendments)
    admission = drafts.take(repo, proposal, drafts.edited(entry) if in_editor else entry, no_commit, as_json)
    if as_json:
        print_json(drafts.admission_fields(admission))
    if admission.outcome == "refused":
        raise drafts.refused(proposal, admission)
