"""`rematch proposals`"""

import click

from rematch_git.cli.drafts import describe, proposal_fields
from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import plural, print_json, say, warn
from rematch_git.core.errors import RematchError
from rematch_git.core.learning.proposal import State
from rematch_git.core.plain import plain_line
from rematch_git.store.formats.entry_files import entry_bytes
from rematch_git.workflows.decide import spared
from rematch_git.workflows.learning import inbox
from rematch_git.workflows.learning.reflection import suggest


@click.command("proposals")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--declined", is_flag=True, help="List those that you turned down instead.")
@json_option
def command(name: str | None, declined: bool, as_json: bool) -> None:
    """List the drafts in this clone's inbox, or show one in full.

    They come from corrections that you made in several sessions, from imports, from entries that the
    agent ignored, and from `learn`, `tune` and reflection. No agent gets one before you accept it.

    \b
    Examples:
      rematch proposals
      rematch proposals use-pnpm
    """
    repo = repository()
    try:
        suggest(repo)
    except RematchError as error:
        warn(str(error))
    if name:
        found = [inbox.find(repo, name, declined_too=True)]
    elif declined:
        found = [proposal for proposal in inbox.everything(repo) if proposal.state is State.DECLINED]
    else:
        found = inbox.waiting(repo)
    if as_json:
        print_json([proposal_fields(proposal) for proposal in found])
        return
    view = repo.view()
    for proposal in found:
        say(plain_line(f"{proposal.id} ({proposal.origin}{f': {proposal.note}' if proposal.note else ''})"))
        say(*[entry_bytes(proposal.entry).decode().rstrip()] if name else describe(proposal.entry))
        if refusal := inbox.obstacle(proposal, view):
            say(f"  {'blocked':<10}{refusal.message}")
        say("")
    questions = [] if name or declined else spared(repo)
    say(*map(str, questions))
    if not found and not questions:
        say(
            "Nothing was declined."
            if declined
            else 'The inbox is empty. `rematch learn "..."` drafts an entry.'
        )
    elif found and not name and not declined:
        say(f"{plural(len(found), 'proposal')}. Answer with `rematch accept ID` or `rematch decline ID`.")
