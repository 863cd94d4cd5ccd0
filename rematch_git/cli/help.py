"""`rematch help`"""

import click

from rematch_git.cli.main import EVERY_COMMAND


@click.command("help")
@click.argument("names", metavar="[COMMAND]", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="List every command.")
@click.pass_context
def command(context: click.Context, names: tuple[str, ...], everything: bool) -> None:
    """List the main commands, or all of them, or explain one.

    \b
    Examples:
      rematch help --all
      rematch help audit
    """
    context.meta[EVERY_COMMAND] = everything
    shown = context.find_root()
    for name in names:
        if not isinstance(shown.command, click.Group):
            raise click.UsageError(f"`{shown.command_path}` has no command {name!r}.")
        _, inner, _ = shown.command.resolve_command(shown, [name])
        if inner:
            shown = click.Context(inner, shown, name)
    click.echo(shown.get_help())
