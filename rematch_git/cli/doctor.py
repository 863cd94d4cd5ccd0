"""`rematch doctor`"""

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.cli.options import json_option
from rematch_git.cli.output import coloured, print_json
from rematch_git.output.numbers import counted
from rematch_git.setup.doctor import examine
from rematch_git.store.repository import Repository

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check that agents get their entries, that sessions are counted, and that the results reach Git.

    It exits with 1 when it finds a problem.

    \b
    Example:
      rematch doctor
    """
    symptoms = examine(Repository.open().require_set_up())
    problems = sum(symptom.level == "problem" for symptom in symptoms)
    if as_json:
        print_json({"healthy": not problems, "checks": symptoms})
    for symptom in [] if as_json else symptoms:
        level = click.style(f"{symptom.level:<7}", fg=_COLOURS[symptom.level])
        click.echo(f"{level}  {symptom.area:<8}  {plain_line(symptom.message)}", color=coloured())
    if problems:
        raise RematchError(f"found {counted(problems, 'problem')}; each line says what to do")
