"""`rematch decline`"""

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, say
from rematch_git.learning.suggesting import propose_named
from rematch_git.workflows.proposals import inbox


@click.command("decline")
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Turn proposals down. This clone does not propose them again.

    \b
    Example:
      rematch decline pnpm-npm
    """
    repo = repository()
    propose_named(repo, names)
    proposals = [inbox.find(repo, name, declined_too=True) for name in dict.fromkeys(names)]
    for proposal in proposals:
        inbox.decline(repo, proposal)
    if as_json:
        print_json([{"outcome": "declined", "id": proposal.id} for proposal in proposals])
    else:
        say(*(f"Declined {proposal.id}. It will not be proposed again." for proposal in proposals))
