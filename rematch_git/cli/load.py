"""`rematch load` and `rematch hook`: what agents are given."""

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, warn, warn_of
from rematch_git.hosts import HOSTS
from rematch_git.sessions.delivery import trials_in
from rematch_git.sessions.families import family_of
from rematch_git.store import journal_faults
from rematch_git.workflows.briefing import load


@click.command("load")
@click.option(
    "--session",
    metavar="ID",
    help="The session's id. Under `rule: compare`, it determines which entries are left out.",
)
@click.option(
    "--host",
    type=click.Choice(list(HOSTS)),
    default="omp",
    help="Print only as much as this agent has room for.",
)
@click.option("--model", help="The agent's model, for entries that only some families get.")
@json_option
def load_command(session: str | None, host: str, model: str | None, as_json: bool) -> None:
    """Print the text that an agent gets at the start of a session.

    \b
    Example:
      rematch load --host claude-code
    """
    repo = repository()
    text = load(repo, session, host, model and family_of(model))
    try:
        warn_of(repo.view().problems)
    except journal_faults.FAULTS as error:  # agents get the text all the same
        if fault := journal_faults.diagnose(repo.location, error):
            warn(fault)
    if as_json:
        print_json({"text": text, "entries": [trial.partition("@")[0] for trial in trials_in(text)]})
    elif text:
        click.echo(text)


@click.command()
@click.argument("host", type=click.Choice(list(HOSTS)))
def hook(host: str) -> None:
    """Handle an event from an agent, given as JSON on standard input.

    The adapters that `rematch init` installs call this, and its Git hooks call `rematch hook git EVENT`.
    For a host it always exits 0, and logs failures for `rematch doctor`.

    \b
    Example:
      echo '{"hook_event_name": "SubagentStart"}' | rematch hook omp
    """
    # `__main__` answers every well-formed call before click is imported. This command is here for its help.
    raise click.UsageError(f"Call it as `rematch hook {host}`.")
