"""What many commands take."""

from collections.abc import Iterable

import click

from rematch_git.base.errors import RematchError
from rematch_git.store.repository import Repository

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
private_option = click.option(
    "--include-private",
    is_flag=True,
    help="Keep prompts, tool output and untracked rule files in output that is made to be shared.",
)
commit_option = click.option(
    "--no-commit", is_flag=True, help="Do not commit. `rematch sync` can commit it later."
)


def repository() -> Repository:
    """The repository around the current folder, in which rematch must be set up."""
    return Repository.open().require_set_up()


def entry_ids(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    try:
        return [entry.id for entry in repository().view().library.entries if entry.id.startswith(typed)]
    except RematchError:
        return []


entry_argument = click.argument("entry_id", metavar="ID", shell_complete=entry_ids)


def comma_separated(values: Iterable[str]) -> tuple[str, ...]:
    """The items of an option that may be repeated. Commas inside a glob's braces separate nothing."""
    import re

    items = (item.strip() for value in values for item in re.split(r",(?![^{}]*\})", value))
    return tuple(dict.fromkeys(filter(None, items)))
