"""`rematch audit`"""

from pathlib import Path
from typing import Any

import click

from rematch_git.auditing.published import published, published_mistake, published_rule
from rematch_git.auditing.results import Audit
from rematch_git.auditing.running import run_audit
from rematch_git.base.errors import RematchError
from rematch_git.cli import audit_model
from rematch_git.cli.expect_options import expect_options, expectation_from
from rematch_git.cli.options import commit_option, json_option, private_option, repository
from rematch_git.cli.output import print_json, report_commits, warn
from rematch_git.cli.progress import progress_bar
from rematch_git.mistakes.mistake import Mistake
from rematch_git.store.repository import Repository


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE | ID]...", type=click.Path(readable=False))
@click.option("--all", "everything", is_flag=True, help="List every rule, and the cost of every section.")
@click.option("--brief", is_flag=True, help="List every finding in a few lines, as plain text for an agent.")
@click.option("--explain", is_flag=True, help="Like --all, with more examples.")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    help="The default is text. Use markdown for an issue or a pull request.",
)
@private_option
@click.option(
    "--ask-model",
    is_flag=True,
    help="Have your model write expectations, with examples from past sessions, and commit them.",
)
@click.option(
    "--no-model", is_flag=True, help="Do not ask a model to write expectations, and do not offer to."
)
@click.option(
    "--rule", "rule_id", metavar="ID", help="Show one rule or mistake. Add the flags below to correct a rule."
)
@click.option("--reject", is_flag=True, help="With --rule: remove the rule's expectation.")
@click.option("--reset", is_flag=True, help="With --rule: undo your correction.")
@click.option(
    "--track",
    is_flag=True,
    help="Count new sessions for the rules with these ids, or else for every rule that can be checked.",
)
@click.option(
    "--share",
    is_flag=True,
    help="Commit what your past sessions showed about the tracked rules, so that the team's figures have it.",
)
@expect_options
@commit_option
@json_option
def audit(
    files: tuple[str, ...],
    everything: bool,
    brief: bool,
    explain: bool,
    layout: str | None,
    include_private: bool,
    ask_model: bool,
    no_model: bool,
    rule_id: str | None,
    reject: bool,
    reset: bool,
    track: bool,
    share: bool,
    no_commit: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Say which of your rules work, which are ignored, and what they cost.

    It reads AGENTS.md, CLAUDE.md and the rule files of Cursor, Copilot and omp, or else each FILE, and
    checks their rules against what the agent did in past sessions. It never edits a rule file.

    A rule is checked by its expectation: what the agent's tool calls should look like. If rematch has
    misread a rule, correct its expectation with --rule.

    With --track, a rule stays in its file and gets an entry, which counts new sessions and can --enforce
    the rule. After you reword the rule, run --track with the entry's id.

    A tracked rule's figures are the whole team's. --share adds your past sessions to them, as outcomes,
    times, hosts and models under hashed ids. It commits no prompt, command, path or name.

    \b
    Examples:
      rematch import --history && rematch audit
      rematch audit --format markdown
      rematch audit --rule r3fa9c --must "make lint" --before "git push"
      rematch audit --track r3fa9c --enforce warn
      rematch audit --share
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
    if ask_model and (no_model or rule_id or track):
        raise click.UsageError("--ask-model does not go with --no-model, --rule or --track.")
    if brief and (everything or explain or rule_id or track or as_json or layout == "markdown"):
        raise click.UsageError(
            "--brief does not go with --all, --explain, --rule, --track or another format."
        )
    if share and (
        files or rule_id or track or ask_model or brief or everything or explain or layout == "markdown"
    ):
        raise click.UsageError("--share takes no file, and goes only with --no-commit and --json.")
    repo = repository()
    if share:
        from rematch_git.cli import audit_share

        audit_share.run(repo, commit=not no_commit, as_json=as_json)
        return
    is_plain = not (ask_model or no_model or rule_id or track or brief)
    found = _run(repo, files, ask_model=is_plain and audit_model.may_ask_unattended(repo))
    if ask_model:
        audit_model.ask_model(repo, found, commit=not no_commit, quiet=as_json or layout == "markdown")
        found = _run(repo, files, ask_model=False)
    is_rule = any(result.id == rule_id for result in found.results)
    mistakes = _mistakes_named(found, rule_id) if rule_id else []
    if mistakes and not is_rule and (amends or reject or reset or track):
        raise RematchError(
            f"{rule_id} names a mistake, and no rule that the audit checks; "
            f"`rematch audit --rule {rule_id}` says what to do about it"
        )
    if rule_id and (amends or reject or reset):
        from rematch_git.workflows.rule_expectations import correct, uncorrect

        present = found.named(rule_id).expectation
        if reset:
            uncorrect(repo, rule_id)
        else:
            correct(repo, rule_id, expectation_from(flags, present) if amends else None)
        found = _run(repo, files, ask_model=False)
    if track:
        _track(repo, found, [*names, *filter(None, [rule_id])], enforce, no_commit, as_json)
    elif as_json and mistakes and not is_rule:
        print_json(published_mistake(mistakes[0]))
    elif as_json:
        print_json(published_rule(found.named(rule_id)) if rule_id else published(found))
    elif brief:
        from rematch_git.auditing.brief import brief_audit

        click.echo(brief_audit(found))
    else:
        from rematch_git.auditing import pages
        from rematch_git.auditing.mistake_cards import explained_cards
        from rematch_git.output.blocks import Document
        from rematch_git.output.markdown import markdown_of
        from rematch_git.output.terminal import print_document

        if rule_id:
            cards = list(explained_cards(found, mistakes, rule_id))
            page = pages.one_rule(found, found.named(rule_id)) if is_rule or not cards else Document("", [])
            document = Document(page.title, [*page.blocks, *cards])
        elif everything or explain or layout == "markdown":
            document = pages.whole_audit(found, everything=everything or explain, explain=explain)
        else:
            document = pages.first_screen(found)
        if layout == "markdown":
            click.echo(markdown_of(document, include_private=include_private).encode(), nl=False)
        else:
            print_document(document)
            if is_plain and audit_model.offer_model(repo, found, commit=not no_commit):
                print_document(pages.first_screen(_run(repo, files, ask_model=False)))
    for problem in found.problems:
        warn(problem)
    if found.problems:
        raise SystemExit(1)


def print_first_screen(repo: Repository) -> None:
    from rematch_git.auditing.pages import first_screen
    from rematch_git.output.terminal import print_document

    print_document(first_screen(_run(repo, (), ask_model=False)))


def _mistakes_named(found: Audit, name: str) -> list[Mistake]:
    from rematch_git.auditing.mistake_cards import mistakes_named

    return mistakes_named(found, name)


def _run(repo: Repository, files: tuple[str, ...], *, ask_model: bool) -> Audit:
    with progress_bar("Auditing rules") as progress:
        return run_audit(repo, files, Path.cwd(), ask_model=ask_model, progress=progress)


def _track(
    repo: Repository, found: Audit, names: list[str], enforce: str | None, no_commit: bool, as_json: bool
) -> None:
    from rematch_git.auditing.tracking import commit_tracked, track
    from rematch_git.auditing.tracking_page import tracking_page
    from rematch_git.output.terminal import print_document

    outcomes = track(repo, found, names, enforce)
    if as_json:
        print_json(outcomes)
    else:
        print_document(tracking_page(outcomes, found, repo.view().library))
    refused = [each for each in outcomes if each.outcome == "refused"]
    for each in refused:
        warn(f"{each.rule} at {each.place} is not tracked: {each.message}")
    if not no_commit and (committed := commit_tracked(repo, outcomes)):
        report_commits(committed, as_json)
    if refused:
        raise SystemExit(1)
