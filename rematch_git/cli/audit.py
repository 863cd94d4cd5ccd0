"""`rematch audit`"""

from pathlib import Path
from typing import Any

import click

from rematch_git.cli.audit_formats import text
from rematch_git.cli.expect_options import expect_options, expectation_from
from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.cli.progress import progress_bar
from rematch_git.store.repository import Repository
from rematch_git.workflows import audit as workflow
from rematch_git.workflows.audit import Audit, rule_named

NO_RULES = (
    "Found no rules in AGENTS.md, CLAUDE.md or their kin. Name a file: `rematch audit docs/conventions.md`."
)


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False))
@click.option("--all", "everything", is_flag=True, help="List every rule and section.")
@click.option("--explain", is_flag=True, help="Like --all, with more examples and what was looked for.")
@click.option("--format", "layout", type=click.Choice(["text", "markdown", "json"], case_sensitive=False))
@click.option("--no-model", is_flag=True, help="Do not ask this clone's model about new rules.")
@click.option(
    "--rule", "rule_id", metavar="ID", help="Show one rule. The flags below correct what it expects."
)
@click.option("--reject", is_flag=True, help="With --rule: it expects nothing.")
@click.option("--reset", is_flag=True, help="With --rule: forget your correction.")
@expect_options
@json_option
def audit(
    files: tuple[str, ...],
    everything: bool,
    explain: bool,
    layout: str | None,
    no_model: bool,
    rule_id: str | None,
    reject: bool,
    reset: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Say which of your rules work, which are ignored, and what they cost.

    It holds AGENTS.md, CLAUDE.md and the rules of Cursor, Copilot and omp, or
    each FILE, against what the agent did in past sessions. It edits no file and
    enforces nothing.

    \b
    Examples:
      rematch import --history && rematch audit
      rematch audit --format markdown
      rematch audit --rule r3fa9c --must "make lint" --before "git push"
    """
    as_json = as_json or layout == "json"
    amends = any(value not in (None, ()) for value in flags.values())
    if flags["enforce"] is not None:
        raise click.UsageError("--enforce needs --track.")
    if amends + reject + reset > (rule_id is not None):
        raise click.UsageError("Give --rule ID, and one of --reject, --reset or the flags of an expectation.")
    repo = repository()
    result = run_audit(repo, files, ask_model=not (no_model or rule_id))
    if rule_id and (amends or reject or reset):
        _correct(repo, result, rule_id, flags, reset)
        result = run_audit(repo, files, ask_model=False)
    if as_json:
        print_json(rule_named(result, rule_id) if rule_id else result)
    elif rule_id:
        text.print_rule(rule_named(result, rule_id))
    elif not result.rules:
        say(*[] if result.problems else [NO_RULES, *result.notes])
    elif layout == "markdown":
        from rematch_git.cli.audit_formats.markdown import markdown_of

        click.echo(markdown_of(result, everything or explain).encode(), nl=False)
    elif everything or explain:
        text.print_everything(result, explain)
    else:
        text.print_first_screen(result)
    for problem in result.problems:
        warn(problem)
    if result.problems:
        raise SystemExit(1)


def run_audit(repo: Repository, files: tuple[str, ...] = (), *, ask_model: bool) -> Audit:
    with progress_bar("Auditing rules") as progress:
        return workflow.audit(repo, files, Path.cwd(), ask_model=ask_model, progress=progress)


def _correct(repo: Repository, result: Audit, rule_id: str, flags: dict[str, Any], reset: bool) -> None:
    from rematch_git.core.expect.expectation import Expectation
    from rematch_git.workflows.auditing.demands import correct, uncorrect

    present = rule_named(result, rule_id).expect
    if reset:
        uncorrect(repo, rule_id)
    elif any(value not in (None, ()) for value in flags.values()):
        correct(repo, rule_id, expectation_from(flags, Expectation.of(present) if present else None))
    else:
        correct(repo, rule_id, None)
