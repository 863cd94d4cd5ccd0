"""`rematch audit`"""

from pathlib import Path
from typing import Any

import click

from rematch_git.cli.audit_formats import text
from rematch_git.cli.expect_options import expect_options, expectation_from
from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.cli.progress import progress_bar
from rematch_git.store.repository import Repository
from rematch_git.workflows import audit as workflow
from rematch_git.workflows.audit import Audit, rule_named

NO_RULES = (
    "Found no rules in AGENTS.md, CLAUDE.md or their kin. Name a file: `rematch audit docs/conventions.md`."
)


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE | ID]...", type=click.Path(readable=False))
@click.option("--all", "everything", is_flag=True, help="List every rule and section.")
@click.option("--explain", is_flag=True, help="Like --all, with more examples.")
@click.option("--format", "layout", type=click.Choice(["text", "markdown", "json"], case_sensitive=False))
@click.option("--no-model", is_flag=True, help="Do not ask this clone's model about new rules.")
@click.option(
    "--rule", "rule_id", metavar="ID", help="Show one rule. The flags below correct what it expects."
)
@click.option("--reject", is_flag=True, help="With --rule: it expects nothing.")
@click.option("--reset", is_flag=True, help="With --rule: forget your correction.")
@click.option(
    "--track", is_flag=True, help="Count the rules with these ids from now on; without ids, all that can be."
)
@expect_options
@commit_option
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
    track: bool,
    no_commit: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Say which of your rules work, which are ignored, and what they cost.

    It holds AGENTS.md, CLAUDE.md and the rules of Cursor, Copilot and omp, or
    each FILE, against what the agent did in past sessions. It edits none of them.

    A rule that you --track stays in its file and gets an entry, which counts each
    session and can --enforce it. Track that entry again after you reword the rule.

    \b
    Examples:
      rematch import --history && rematch audit
      rematch audit --format markdown
      rematch audit --rule r3fa9c --must "make lint" --before "git push"
      rematch audit --track r3fa9c --enforce warn
    """
    as_json = as_json or layout == "json"
    enforce, flags["enforce"] = flags["enforce"], None
    amends = any(value not in (None, ()) for value in flags.values())
    if enforce is not None and not track:
        raise click.UsageError("--enforce needs --track.")
    names = [name for name in files if track and not Path(name).is_file()]
    files = tuple(name for name in files if name not in names)
    if amends + reject + reset > (rule_id is not None):
        raise click.UsageError("Give --rule ID, and one of --reject, --reset or the flags of an expectation.")
    repo = repository()
    result = run_audit(repo, files, ask_model=not (no_model or rule_id or track))
    if rule_id and (amends or reject or reset):
        _correct(repo, result, rule_id, flags, reset)
        result = run_audit(repo, files, ask_model=False)
    if track:
        from rematch_git.cli.track import track_rules

        track_rules(repo, result, [*names, *filter(None, [rule_id])], enforce, no_commit, as_json)
    elif as_json:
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
