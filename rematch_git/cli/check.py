"""`rematch check`"""

import sys
from dataclasses import asdict

import click

from rematch_git.cli.options import json_option
from rematch_git.cli.output import plural, print_json, say
from rematch_git.core.plain import plain_line
from rematch_git.core.review.findings import Finding
from rematch_git.store.repository import Repository
from rematch_git.workflows.check import check, check_staged


@click.command("check")
@click.option("--base", metavar="REV", help="Judge only what is new since this branch left REV.")
@click.option("--rev", metavar="REV", help="Check a revision instead of the working tree.")
@click.option("--staged", is_flag=True, help="Check only what is staged, as the pre-commit hook does.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github", "json"]),
    default="text",
    help="github prints annotations for GitHub Actions.",
)
@json_option
def command(base: str | None, rev: str | None, staged: bool, form: str, as_json: bool) -> None:
    """Check entries, decisions and sidecars, and exit with 1 on any error.

    Errors: a file that cannot be read, a deleted entry or decision, an edited sidecar or decision, a keep
    that its rows do not support, and a hand-written entry that `rematch add` would refuse.

    Notices: what a revert removed, an edit that restarts a trial, a cap passed by merging, a new pin, a
    changed policy, and an outdated export. For CLAUDE.md and its kin: what a change costs, a path or script
    that is gone, a tracked rule that was reworded or deleted, and rules that contradict each other.

    It needs no `rematch init`, so it runs in CI.

    \b
    Example:
      rematch check --base origin/main
    """
    if staged and (base or rev):
        raise click.UsageError("--staged compares with HEAD, so it takes neither --base nor --rev.")
    repo = Repository.open()
    findings = check_staged(repo) if staged else check(repo, base, rev)
    errors = sum(finding.is_error for finding in findings)
    if as_json or form == "json":
        print_json([asdict(finding) for finding in findings])
    else:
        say(*(annotation(found) if form == "github" else _line(found) for found in findings))
        notices = len(findings) - errors
        say(
            f"{plural(errors, 'error')}, {plural(notices, 'notice')}."
            if findings
            else "No errors or notices."
        )
    if errors:
        sys.exit(1)


def _line(finding: Finding) -> str:
    """A CI runner takes a line of the log that starts with `::`, or holds `##[`, for a command."""
    line = plain_line(str(finding)).replace("##[", "## [")
    return f"./{line}" if line.startswith("::") else line


def annotation(finding: Finding) -> str:
    place = {"file": finding.path, "line": str(finding.line), "title": f"rematch: {finding.kind}"}
    properties = [
        f"{name}={_data(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in place.items()
    ]
    # GitHub shows ten annotations of a level, and the log shows only the message.
    message = f"{finding.message} ({finding.path}:{finding.line})"
    return f"::{finding.level} {','.join(properties)}::{_data(message)}"


def _data(text: str) -> str:
    return plain_line(text).replace("%", "%25")
