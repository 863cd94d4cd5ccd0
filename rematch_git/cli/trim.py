"""`rematch trim`"""

import click

from rematch_git.base.errors import RematchError
from rematch_git.cli.options import json_option, private_option
from rematch_git.cli.output import print_json
from rematch_git.output.blocks import Bullets, Document, Prose
from rematch_git.output.markdown import markdown_of
from rematch_git.output.terminal import print_document
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.shipped_files import SKILL
from rematch_git.store import working_tree
from rematch_git.store.repository import Repository
from rematch_git.trimming import sure_edits
from rematch_git.trimming.accepting import check_and_accept
from rematch_git.trimming.audit_notes import AuditNotes
from rematch_git.trimming.check_json import check_json
from rematch_git.trimming.check_page import check_page
from rematch_git.trimming.ignored_places import ignored_places
from rematch_git.trimming.survey import survey
from rematch_git.trimming.survey_page import edit_line, survey_json, survey_page
from rematch_git.trimming.usage import Usage
from rematch_git.trimming.versions import compare_with_usual_base, compare_with_working_tree
from rematch_git.workflows.digests import past_sessions
from rematch_git.workflows.history_import import has_unread_history


@click.command()
@click.option("--write", is_flag=True, help="Make the edits that code is sure of. It commits nothing.")
@click.option("--check", "verify", is_flag=True, help="Exit 1 if an edit lost or buried an instruction.")
@click.option("--base", metavar="REV", help="With --check: compare with where the branch left REV.")
@click.option(
    "--accept",
    metavar="ID[=REASON]",
    multiple=True,
    help="With --check: give this instruction up, and save the reason in a file to commit. Repeatable.",
)
@click.option("--guide", is_flag=True, help="Print the steps by which an agent trims the files.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    help="The default is text. With --check, markdown is the text for the pull request.",
)
@private_option
@json_option
def trim(
    write: bool,
    verify: bool,
    base: str | None,
    accept: tuple[str, ...],
    guide: bool,
    form: str | None,
    include_private: bool,
    as_json: bool,
) -> None:
    """Make your rule files shorter, and check that no instruction is lost.

    By itself, it lists each section that every session loads, with its tokens, the past sessions that needed
    it, and where it could go. It changes nothing.

    After you or your agent have edited the files, --check compares them with the last commit. If the edits
    are committed, it compares with where your branch left the default branch. It fails if an instruction is
    in no file any more, or only where your agent would not load it in time. It also fails if text was moved
    behind an `@` include, which only hides its cost.

    \b
    Examples:
      rematch trim
      rematch trim --write
      rematch trim --check --accept "r3fa9c=The linter enforces this now."
      rematch trim --check --base main --format markdown
    """
    if write + verify + guide > 1:
        raise click.UsageError("Give only one of --write, --check and --guide.")
    if (base or accept) and not verify:
        raise click.UsageError("--base and --accept need --check.")
    if guide:
        click.echo(SKILL.with_name("trimming.md").read_bytes(), nl=False)
        return
    repo = Repository.open()
    usage, fails = Usage(past_sessions(repo, None) if repo.view().has_policy else ()), False
    if verify:
        reasons = {name.strip(): why.strip() for name, _, why in (each.partition("=") for each in accept)}
        if base:
            compared, branch = compare_with_working_tree(repo, base, usage.hosts), ""
        else:
            compared, branch = compare_with_usual_base(repo, usage.hosts)
        found = check_and_accept(repo, compared, usage, reasons)
        untracked = compared.new.shared - working_tree.tracked_files(repo.git)
        fields = check_json(found) | {"base": base or branch or "HEAD"}
        page = check_page(found, untracked, branch)
        fails = found.fails
    else:
        fields, page = _survey(repo, usage, write=write)
    if as_json or form == "json":
        print_json(fields)
    elif form == "markdown":
        click.echo(markdown_of(page, include_private=include_private).encode(), nl=False)
    else:
        print_document(page)
    if fails:
        raise SystemExit(1)


def _survey(repo: Repository, usage: Usage, *, write: bool) -> tuple[dict[str, object], Document]:
    layout = Layout(RuleFiles(repo))
    for file in layout.files.book.unread:
        raise RematchError(file.message)
    notes = _audit_notes(repo) if usage.hosts else AuditNotes(can_import=has_unread_history(repo))
    found = survey(layout, usage, {rule.id for rule, _ in notes.ignored})
    edits = sure_edits.sure_edits(repo, layout, found)
    unusable = ignored_places(repo)
    fields = survey_json(found, edits, notes) | {
        "ignored_places": [{"place": p, "by": by} for p, by in unusable.items()]
    }
    if not write:
        return fields, survey_page(found, edits, notes, working_tree.tracked_files(repo.git), unusable)
    sure_edits.write(repo, layout, edits)
    done = "These edits are in your working tree. `rematch trim --check` gives the evidence for them."
    nothing = "There is no edit that code is sure of. `rematch trim` shows what you could move by hand."
    page = Document("", [Bullets([*map(edit_line, edits)]), Prose(done if edits else nothing)])
    return fields, page


def _audit_notes(repo: Repository) -> AuditNotes:
    from rematch_git.auditing.running import run_audit  # slow to import, and `--check` does not need it

    audit = run_audit(repo)
    ignored = (each for each in audit.results if each.finding.name == "ignored")
    # Of a rule's several expectations, the one that is broken most stands for it.
    worst = {each.rule: each.figures.since for each in sorted(ignored, key=lambda e: e.figures.since.broken)}
    caused = (m for m in audit.mistakes if m.rule and m.rule.role == "causes" and not m.rule.is_in_skill)
    return AuditNotes(tuple(worst.items()), tuple(each for each in caused if not each.stopped))
