"""`rematch init`"""

import sys

import click

from rematch_git.cli.options import commit_option, json_option
from rematch_git.cli.output import print_json, report_commits, say, warn, warn_of
from rematch_git.hosts import HOSTS, setups
from rematch_git.store.repository import Repository
from rematch_git.workflows import setup


@click.command()
@click.option("--host", "hosts", multiple=True, type=click.Choice(list(HOSTS)), help="Default: all you have.")
@click.option("--no-hooks", is_flag=True, help="Install no Git hooks, and adapters only for each --host.")
@click.option("--no-builtins", is_flag=True, help="Start without the built-in entries.")
@click.option("--ci", "forge", type=click.Choice(["github", "gitlab"]), help="Add the pull request workflow.")
@commit_option
@json_option
def init(
    hosts: tuple[str, ...],
    no_hooks: bool,
    no_builtins: bool,
    forge: str | None,
    no_commit: bool,
    as_json: bool,
) -> None:
    """Set up this repository, this clone and your agents.

    It says what it changed, commits its own files, and is safe to repeat. Each teammate runs it once.

    \b
    Example:
      rematch init --host omp --host claude-code --ci github
    """
    repo, changes = Repository.open(), setup.Changes()
    chosen = list(hosts) or ([] if no_hooks else setups.detected())
    setup.set_up_repository(repo, changes, builtins=not no_builtins)
    if forge:
        setup.set_up_forge(repo, forge, changes)
    if not no_hooks:
        setup.set_up_hooks(repo, changes)
    setup.set_up_hosts(chosen, changes)
    committed = setup.finish(repo, changes, commit=not no_commit)
    if as_json:
        print_json({"changes": changes.lines, "problems": changes.problems, "commits": committed.commits})
    else:
        say(*changes.lines or ["Everything was set up already."])
    report_commits(committed, as_json)
    warn_of(repo.view().problems)
    for problem in changes.problems:
        warn(problem)
    if changes.problems:
        sys.exit(1)
