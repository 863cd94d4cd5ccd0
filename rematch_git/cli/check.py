"""`rematch check`"""

import sys
from dataclasses import asdict

import click

from rematch_git.cli.options import json_option, private_option
from rematch_git.cli.output import print_json, say
from rematch_git.output.terminal import print_document
from rematch_git.reviewing.check import check, check_staged
from rematch_git.reviewing.check_output import annotations, document_of
from rematch_git.store.repository import Repository


@click.command("check")
@click.option("--base", metavar="REV", help="Check only what is new since this branch left REV.")
@click.option("--rev", metavar="REV", help="Check a revision instead of the working tree.")
@click.option("--staged", is_flag=True, help="Check only what is staged, as the pre-commit hook does.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github", "json"]),
    default="text",
    help="github prints annotations for GitHub Actions.",
)
@private_option
@json_option
def command(
    base: str | None, rev: str | None, staged: bool, form: str, include_private: bool, as_json: bool
) -> None:
    """Check rematch's files and your rule files before a merge. Exit with 1 if there is an error.

    It is an error if a file cannot be read, if an entry or a decision was deleted, or if a file that only
    rematch writes was edited. So is a decision that the counted sessions do not support, and a hand-written
    entry that `rematch add` would refuse.

    A notice points out something that is allowed, but that a reviewer should see: an edit that resets an
    entry's counters, a changed policy, a rule that names a missing file, or two rules that contradict each
    other. docs/teams.md lists every error and notice.

    You can run it in CI without `rematch init`.

    \b
    Example:
      rematch check --base origin/main
    """
    if staged and (base or rev):
        raise click.UsageError("--staged compares with HEAD, so it takes neither --base nor --rev.")
    repo = Repository.open()
    findings = check_staged(repo) if staged else check(repo, base, rev)
    if as_json or form == "json":
        print_json([asdict(finding) for finding in findings])
    elif form == "github":
        say(*annotations(findings, include_private=include_private))
    else:
        print_document(document_of(findings))
    if any(finding.is_error for finding in findings):
        sys.exit(1)
