"""`rematch proposals`"""

from dataclasses import replace

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.cli.drafts import describe, proposal_fields
from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.cli.preview_text import history_lines
from rematch_git.entries.evidence.preview import preview_of
from rematch_git.learning import mistake_wording
from rematch_git.learning.past import Past
from rematch_git.learning.reflection_queue import suggest
from rematch_git.learning.suggesting import propose_named
from rematch_git.output.numbers import counted
from rematch_git.store.formats.entry_files import entry_bytes
from rematch_git.store.formats.formatter_header import without_header
from rematch_git.workflows.decide import spared
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import ProposalState

_QUOTES_LISTED = 3


@click.command("proposals")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--declined", is_flag=True, help="List those that you turned down instead.")
@click.option(
    "--reword",
    is_flag=True,
    help="Have your model word a repeated mistake's lesson. It is sent one masked command and its error.",
)
@json_option
def command(name: str | None, declined: bool, reword: bool, as_json: bool) -> None:
    """List the drafts in this clone's inbox, or show one in full.

    A proposal is a drafted entry that waits for your answer. No agent gets it before you accept it. rematch
    makes proposals from corrections and failures that repeat, from imports, and from entries that the agent
    ignored. `learn`, `tune` and `reflect` make them too.

    \b
    Examples:
      rematch proposals
      rematch proposals use-pnpm
    """
    if reword and not name:
        raise click.UsageError("--reword is for one proposal; give its ID.")
    repo = repository()
    try:
        suggest(repo)
        propose_named(repo, [name] if name else [])
    except RematchError as error:
        warn(str(error))
    if name and reword:
        mistake_wording.reword(repo, inbox.find(repo, name, declined_too=True))
    if name:
        found = [inbox.find(repo, name, declined_too=True)]
    elif declined:
        found = [proposal for proposal in inbox.everything(repo) if proposal.state is ProposalState.DECLINED]
    else:
        found = inbox.waiting(repo)
    past = Past(repo)
    if as_json:
        print_json([proposal_fields(p) | {"quotes": past.quotes(p.entry)} for p in found])
        return
    for proposal in found:
        say(plain_line(f"{proposal.id} ({proposal.origin}{f': {proposal.note}' if proposal.note else ''})"))
        entry, quotes = proposal.entry, past.quotes(proposal.entry)
        say(
            *[without_header(entry_bytes(replace(entry, evidence=()))).decode().rstrip()]
            if name
            else describe(entry)
        )
        say(*(f"  {'evidence':<10}{quote}" for quote in (quotes if name else quotes[:_QUOTES_LISTED])))
        if name:
            say(*history_lines(entry, preview_of(entry, past.digests)))
        if refusal := inbox.obstacle(proposal, past.view):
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
        say(f"{counted(len(found), 'proposal')}. Answer with `rematch accept ID` or `rematch decline ID`.")
