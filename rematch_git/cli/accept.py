"""`rematch accept`"""

from typing import Any

import click

from rematch_git.cli import drafts
from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say, warn
from rematch_git.learning.suggesting import propose_named
from rematch_git.workflows.committing import commit_entries
from rematch_git.workflows.few_controls import few_controls_warning
from rematch_git.workflows.proposals import inbox


@click.command("accept")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@click.option("--edit", "in_editor", is_flag=True, help="Change it in your editor first.")
@drafts.amendment_options
@commit_option
@json_option
def command(
    names: tuple[str, ...], in_editor: bool, no_commit: bool, as_json: bool, **amendments: Any
) -> None:
    """Put proposals on trial, in one commit.

    Each proposal becomes an entry that your agent gets. It stays in the inbox if it would exceed one of the
    policy's limits, or if its text is refused, for example because it holds a secret. You can also accept a
    proposal that you declined earlier, or a mistake that `rematch audit` names. With several ids,
    --json gives a list.

    \b
    Examples:
      rematch accept pnpm-npm lint-first
      rematch accept pnpm-npm --as use-pnpm --text "Install packages with pnpm."
    """
    if in_editor and not drafts.has_terminal():
        raise click.UsageError("--edit needs a terminal; use --text and the other options.")
    is_list, names = len(names) > 1, tuple(dict.fromkeys(names))
    if names[1:] and (amendments["new_id"] or amendments["text"] is not None):
        raise click.UsageError("--as and --text are for one proposal; give one ID.")
    repo = repository()
    propose_named(repo, names)
    results, refusals, admitted = [], [], []
    for proposal in [inbox.find(repo, name, declined_too=True) for name in names]:
        entry = drafts.amended(proposal.entry, amendments)
        entry = drafts.edited(entry) if in_editor else entry
        admission = drafts.take(repo, proposal, entry, no_commit or len(names) > 1, as_json)
        if admission.outcome == "admitted":
            admitted.append(entry.id)
        results.append(drafts.admission_fields(admission))
        if admission.outcome == "refused":
            refusals.append(drafts.refused(proposal, admission))
    personal = repo.view().personal_ids
    if (shared := [name for name in admitted if name not in personal]) and len(names) > 1 and not no_commit:
        report_commits(commit_entries(repo, shared, f"rematch: admit {', '.join(shared)}\n"), as_json)
    if as_json:
        print_json(results if is_list else results[0])
    else:
        say(*few_controls_warning(repo.view(), admitted))
    for refusal in refusals[:-1]:
        warn(str(refusal))
    if refusals:
        raise refusals[-1]
