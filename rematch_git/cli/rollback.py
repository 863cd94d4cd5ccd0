"""`rematch rollback`"""

import click

from rematch_git.cli.options import commit_option, entry_argument, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say
from rematch_git.learning.rollback import rollback
from rematch_git.workflows.committing import commit_decisions


@click.command("rollback")
@entry_argument
@commit_option
@json_option
def command(entry_id: str, no_commit: bool, as_json: bool) -> None:
    """Retire an entry that replaces another, so that its predecessor returns.

    ID can name either of the two. The older entry keeps its status and counters. This also works for a
    sibling, which is an entry that stands in for another in some model families.

    \b
    Example:
      rematch rollback use-pnpm-everywhere
    """
    repo = repository()
    retired, predecessor = rollback(repo, entry_id)
    name, status = predecessor.entry.id, predecessor.status
    if as_json:
        print_json({"retired": retired, "restored": name, "status": status})
    else:
        say(f"{retired} is retired. Agents get {name} ({status}).")
    if not no_commit:
        report_commits(commit_decisions(repo, typed=True, only=retired), as_json)
