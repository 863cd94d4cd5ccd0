"""`rematch on`, `off` and `uninstall`"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.hosts import HOSTS
from rematch_git.output.numbers import counted
from rematch_git.setup import installing
from rematch_git.store.committing import waiting
from rematch_git.store.location import locate
from rematch_git.store.personal_files import personal_folder
from rematch_git.store.repository import Repository


@click.command()
@json_option
def on(as_json: bool) -> None:
    """Resume rematch in this clone. Sessions that ran during the pause are not counted.

    \b
    Example:
      rematch on
    """
    installing.switch_on(repository())
    print_json({"enabled": True}) if as_json else say("rematch is on in this clone.")


@click.command()
@json_option
def off(as_json: bool) -> None:
    """Pause rematch in this clone: agents get no entries, and nothing is blocked, counted or committed.

    Commands that you type still work.

    \b
    Example:
      rematch off
    """
    installing.switch_off(repository())
    print_json({"enabled": False}) if as_json else say("rematch is off in this clone until `rematch on`.")


@click.command()
@click.option(
    "--host", "hosts", multiple=True, type=click.Choice(list(HOSTS)), help="Remove only this agent's adapter."
)
@click.option(
    "--here", is_flag=True, help="Remove only this clone's Git hooks. Your other clones keep working."
)
@click.option("--purge", is_flag=True, help="Also delete this clone's journal, with its record of sessions.")
@json_option
def uninstall(hosts: tuple[str, ...], here: bool, purge: bool, as_json: bool) -> None:
    """Remove rematch's hooks (its adapters) and skill from your agents, and its Git hooks from this clone.

    Entries, decisions and counters stay, and `rematch init` resumes from them. It says what private data is
    left in this clone, and in a terminal it offers to delete that.

    \b
    Example:
      rematch uninstall --host codex
    """
    location = locate(os.getcwd()) if here or not hosts else None
    repo = Repository.open(location.top) if location else None
    if purge and not repo:
        raise click.UsageError("--purge deletes one clone's journal: run it there, and add --here to --host.")
    changes = installing.uninstall(repo, hosts or (() if here else tuple(HOSTS)))
    if not as_json:
        say(*changes.lines or ["Nothing was installed."], "Entries, decisions and counters are kept.")
    if repo and repo.data.is_dir():
        if not as_json:
            purge = _tell_what_is_left(repo, purge)
        if purge:
            changes.lines.append(_purge(repo))
            if not as_json:
                say(changes.lines[-1])
    if as_json:
        left = [str(repo.data)] if repo and repo.data.is_dir() else []
        print_json({"changes": changes.lines, "problems": changes.problems, "left": left})
    elif not here and not hosts:
        say("Every other clone keeps its own journal; `rematch uninstall --here --purge` deletes it there.")
    for problem in changes.problems:
        warn(problem)
    if changes.problems:
        raise SystemExit(1)


def _purge(repo: Repository) -> str:
    """Personal entries stay, as the team's do. The user wrote them, and there is no other copy."""
    personal = Path(personal_folder(repo.location))
    if not any(personal.glob("*.yaml")):
        shutil.rmtree(repo.data)
        return f"Deleted {repo.data}."
    for path in set(repo.data.iterdir()) - {personal}:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    return f"Deleted all in {repo.data} but your personal entries, which have lost their counters."


def _tell_what_is_left(repo: Repository, purge: bool) -> bool:
    """Returns whether the user wants it deleted."""
    sessions = "your sessions"
    with suppress(Exception):  # a journal that cannot be read can still be deleted
        if waiting.waiting_files(repo):
            say(
                "Some of that is not committed yet, and no hook will commit it now. Run `rematch sync` to "
                "commit it."
            )
        sessions = counted(repo.journal.digest_count(), "session")
    if purge:
        return True
    say(
        f"{repo.data} still holds the prompts, commands and added lines of {sessions}, "
        "and your proposals, approvals and logs."
    )
    if sys.stdin.isatty() and sys.stdout.isatty():
        return click.confirm("Delete it? Sessions whose transcripts are gone cannot be read again.")
    say("`rematch uninstall --here --purge` deletes it.")
    return False
