"""`rematch on`, `off` and `uninstall`"""

import os

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.hosts import HOSTS
from rematch_git.store.committing import waiting
from rematch_git.store.location import locate
from rematch_git.store.repository import Repository
from rematch_git.workflows import setup


@click.command()
@json_option
def on(as_json: bool) -> None:
    """Resume in this clone. Sessions from the pause are not counted.

    \b
    Example:
      rematch on
    """
    setup.switch_on(repository())
    print_json({"enabled": True}) if as_json else say("rematch is on in this clone.")


@click.command()
@json_option
def off(as_json: bool) -> None:
    """Pause in this clone: hooks load, guard, count and commit nothing. Typed commands still work.

    \b
    Example:
      rematch off
    """
    setup.switch_off(repository())
    print_json({"enabled": False}) if as_json else say("rematch is off in this clone until `rematch on`.")


@click.command()
@click.option(
    "--host", "hosts", multiple=True, type=click.Choice(list(HOSTS)), help="Only this host's adapter."
)
@click.option(
    "--here", is_flag=True, help="Only this clone's Git hooks; adapters go on serving other clones."
)
@json_option
def uninstall(hosts: tuple[str, ...], here: bool, as_json: bool) -> None:
    """Remove the adapters from your agents, and the Git hooks from this clone.

    Entries, decisions, counters and the journal stay, and `rematch init` resumes from them.

    \b
    Example:
      rematch uninstall --host codex
    """
    location = locate(os.getcwd()) if here or not hosts else None
    repo = Repository(location) if location else None
    changes = setup.uninstall(repo, hosts or (() if here else tuple(HOSTS)))
    if as_json:
        print_json({"changes": changes.lines, "problems": changes.problems})
    else:
        say(*changes.lines or ["Nothing was installed."], "Entries, counters and the journal are kept.")
        if repo and repo.data.is_dir() and waiting.waiting_files(repo):
            say("Some of that is not committed yet, and no hook will now: `rematch sync` does.")
    for problem in changes.problems:
        warn(problem)
    if changes.problems:
        raise SystemExit(1)
