"""`rematch schema`"""

import click

from rematch_git.shipped_files import SCHEMA


@click.command("schema")
@click.argument("kind", type=click.Choice(["entry", "decision", "policy", "replay", "row", "history"]))
def command(kind: str) -> None:
    """Print the JSON Schema of a kind of file, for an editor's completion or another validator.

    \b
    Example:
      rematch schema entry > .rematch/entry.schema.json
    """
    click.echo((SCHEMA / f"{kind}.json").read_text(encoding="utf-8"), nl=False)
