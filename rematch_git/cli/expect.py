"""`rematch expect`"""

from typing import IO, TYPE_CHECKING

import click

from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say, warn

if TYPE_CHECKING:
    from rematch_git.expecting.drafts import Draft

_MOST_PROBLEMS = 40
_file_argument = click.argument("file", type=click.File("rb"))


@click.group()
def expect() -> None:
    """Give your rules expectations, so that rematch can check them.

    An expectation says what the agent's tool calls look like when it follows a rule. Your agent runs these
    commands when you type /rematch, and you can run them yourself.

    \b
    Example:
      rematch expect todo
      rematch expect try /tmp/drafts.yaml
      rematch expect save /tmp/drafts.yaml
    """


@expect.command()
@click.option(
    "--page", type=click.IntRange(min=1), default=1, metavar="N", help="Show this page of the text."
)
@click.option(
    "--all", "everything", is_flag=True, help="Also list descriptions, and rules that are checked or skipped."
)
@json_option
def todo(page: int, everything: bool, as_json: bool) -> None:
    """List the instructions that have no expectation yet.

    It also explains how to write one, and lists the project's folders and tasks, and the commands, tools
    and Git hooks of past sessions. A reworded rule is listed with its old expectation.

    \b
    Example:
      rematch expect todo --page 2
    """
    from rematch_git.expecting import pages
    from rematch_git.expecting.todo import todo as list_rules

    work = list_rules(repository(), everything=everything)
    if as_json:
        print_json(work)
    else:
        say(pages.todo_page(work, page))
    for problem in work.problems:
        warn(problem)


@expect.command("try")
@_file_argument
@click.option("--all", "everything", is_flag=True, help="Show the drafts again that were shown before.")
@json_option
def try_(file: IO[bytes], everything: bool, as_json: bool) -> None:
    """Try drafts on past sessions, and show real steps that break or keep each.

    FILE is a JSON or YAML list of {"rule": ID, "expect": {...}} or {"rule": ID, "skip": REASON}, and -
    reads standard input. It exits with 0 although drafts have problems. It does not show findings, so
    that nobody mends a draft to get a pleasant one.

    \b
    Example:
      rematch expect try /tmp/drafts.yaml
    """
    from dataclasses import replace

    from rematch_git.expecting import pages
    from rematch_git.expecting.trying import note_shown, try_drafts

    repo = repository()
    results = try_drafts(repo, _drafts(file))
    if as_json:
        print_json(results)
        return
    if everything or all(each.shown or each.skip for each in results):
        note_shown(repo, [each.key for each in results if each.key], shown=False)
        results = [replace(each, shown=False) for each in results]
    text, shown = pages.try_page(results)
    say(text)
    note_shown(repo, [each.key for each in shown if each.key and not each.problems])


@expect.command()
@_file_argument
@commit_option
@json_option
def save(file: IO[bytes], no_commit: bool, as_json: bool) -> None:
    """Track the rules with their drafts, and record the skips, in one commit.

    If a draft has a problem, or was never tried in this form, it saves nothing and exits with 1. The
    drafts for a rule take the place of the expectations that it had.

    \b
    Example:
      rematch expect save /tmp/drafts.yaml
    """
    from rematch_git.expecting import pages
    from rematch_git.expecting.saving import Refused, coverage_now, save_drafts

    try:
        saved = save_drafts(repository(), _drafts(file), commit=not no_commit)
    except Refused as refusal:
        for rule, cause in refusal.problems[:_MOST_PROBLEMS]:
            warn(f"{rule}: {cause}")
        if more := len(refusal.problems[_MOST_PROBLEMS:]):
            warn(f"further problems that are not shown: {more}")
        raise
    if saved.committed:
        report_commits(saved.committed, as_json)
    if as_json:
        print_json(saved.rules)
    else:
        say(pages.saved_page(saved.rules, coverage_now(repository())))


def _drafts(file: IO[bytes]) -> "list[Draft]":
    from rematch_git.expecting.drafts import LARGEST, read_drafts

    name = getattr(file, "name", "<stdin>")
    return read_drafts(file.read(LARGEST + 1), "standard input" if name == "<stdin>" else str(name))
