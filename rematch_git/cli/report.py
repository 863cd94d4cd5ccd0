"""`rematch report`"""

from pathlib import Path

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, say
from rematch_git.cli.report_formats.fields import fields_of
from rematch_git.cli.report_formats.markdown import markdown_of
from rematch_git.cli.report_formats.outline import document_of
from rematch_git.cli.report_formats.verdict import verdict_of
from rematch_git.core.report.summary import Report
from rematch_git.workflows import report as reporting


@click.command()
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    help="Text by default. Markdown suits a pull request.",
)
@click.option(
    "--html",
    metavar="[FILE]",
    type=click.Path(dir_okay=False, allow_dash=True),
    is_flag=False,
    flag_value="",
    help="Write one page with charts: to FILE, to standard output for -, or else inside .git/rematch.",
)
@click.option("--no-local", is_flag=True, help="Leave out quotes and all else from this clone's transcripts.")
@json_option
def report(layout: str | None, html: str | None, no_local: bool, as_json: bool) -> None:
    """Say whether your entries are paying off: continue, stop, or too early.

    The verdict is continue once the policy has kept an entry, or recurrence has fallen for a trigger. It
    is stop when neither has happened after six weeks of daily use. The exit code is 0 for every verdict.

    \b
    Examples:
      rematch report
      rematch report --html report.html
      rematch report --format markdown --no-local
    """
    if (layout is not None) + (html is not None) + as_json > 1:
        raise click.UsageError("Give only one of --format, --html and --json.")
    repo = repository()
    found = reporting.report(repo, local=not no_local)
    if as_json or layout == "json":
        print_json(fields_of(found))
    elif html is not None:
        # By default the page stays out of the working tree, where its quotes could be committed.
        _write_page(found, html or str(repo.data / "report.html"))
    elif layout == "markdown":
        click.echo(markdown_of(document_of(found)).encode(), nl=False)
    else:
        from rich.console import Console

        from rematch_git.cli.report_formats.terminal import print_on

        print_on(Console(), document_of(found))


def _write_page(found: Report, file: str) -> None:
    from rematch_git.cli.report_formats.page import page_of

    page = page_of(found).encode()
    if file == "-":
        click.echo(page, nl=False)
        return
    path = Path(file).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page)
    say(f"Verdict: {verdict_of(found).text}. Open {path.as_uri()}")
