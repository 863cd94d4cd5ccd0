"""`rematch report`"""

from pathlib import Path

import click

from rematch_git.cli.options import json_option, private_option, repository
from rematch_git.cli.output import print_json, say
from rematch_git.output.markdown import markdown_of
from rematch_git.output.terminal import print_document
from rematch_git.reporting import report as workflow
from rematch_git.reporting.json_fields import fields_of
from rematch_git.reporting.outline import document_of
from rematch_git.reporting.verdict_section import verdict_of


@click.command()
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    help="The default is text. Use markdown for a pull request.",
)
@click.option(
    "--html",
    metavar="[FILE]",
    type=click.Path(dir_okay=False, allow_dash=True),
    is_flag=False,
    flag_value="",
    help="Write a web page with charts to FILE (- for standard output), or else into .git/rematch.",
)
@click.option("--no-local", is_flag=True, help="Use only what is in Git, and nothing from your transcripts.")
@private_option
@json_option
def report(
    layout: str | None, html: str | None, no_local: bool, include_private: bool, as_json: bool
) -> None:
    """Say whether your entries are paying off: continue, stop, or too early.

    The verdict is continue once an entry has passed its trial, or a mistake is rarer with an entry than
    without it. It is stop if neither has happened after six weeks of daily use. The exit code is 0 for
    every verdict.

    Markdown and the web page are made to be shared, so they quote no prompts, tool output or untracked rule
    files unless you add --include-private. Text and JSON do quote them.

    \b
    Examples:
      rematch report
      rematch report --html --include-private
      rematch report --format markdown
    """
    if (layout is not None) + (html is not None) + as_json > 1:
        raise click.UsageError("Give only one of --format, --html and --json.")
    repo = repository()
    found = workflow.report(repo, local=not no_local)
    if as_json or layout == "json":
        print_json(fields_of(found))
        return
    document = document_of(found)
    if html is not None:
        from rematch_git.output.page import page_of

        page = page_of(document, include_private=include_private).encode()
        if html == "-":
            click.echo(page, nl=False)
            return
        # By default the page stays out of the working tree, so that nobody commits it by accident.
        path = Path(html or repo.data / "report.html").absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page)
        say(f"Verdict: {verdict_of(found).word}. Open {path.as_uri()}")
    elif layout == "markdown":
        click.echo(markdown_of(document, include_private=include_private).encode(), nl=False)
    else:
        print_document(document, wrap_in_pipe=True)
