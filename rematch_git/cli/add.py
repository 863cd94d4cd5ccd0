"""`rematch add`"""

from collections.abc import Iterator
from typing import Any

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.words import words
from rematch_git.cli.drafts import on_trial
from rematch_git.cli.expect_options import expect_options, expectation_from
from rematch_git.cli.options import comma_separated, commit_option, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say, warn, warn_of
from rematch_git.cli.preview_text import preview_lines
from rematch_git.entries.entry import Entry, Guard
from rematch_git.entries.lint import OVERRULABLE
from rematch_git.sessions.families import family_of
from rematch_git.sessions.predicate import Trigger
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import admit
from rematch_git.workflows.committing import commit_decisions
from rematch_git.workflows.few_controls import few_controls_warning
from rematch_git.workflows.preview import preview


@click.command()
@click.argument("entry_id", metavar="ID")
@click.option("--text", required=True, help="The instruction that the agent gets.")
@expect_options
@click.option(
    "--stems",
    multiple=True,
    metavar="A,B",
    help="Apply it only to tasks that mention two of these words, or the only one.",
)
@click.option(
    "--paths", multiple=True, metavar="GLOB", help="Apply it only to tasks that read or change such files."
)
@click.option(
    "--class", "redirect_class", metavar="NAME", help="A name for the mistake that the entry should prevent."
)
@click.option(
    "--cues",
    multiple=True,
    metavar="A,B",
    help="With --class: words that you use when you correct that mistake.",
)
@click.option("--branch", help="Give it to agents only on the branch that you name.")
@click.option(
    "--personal", is_flag=True, help="Keep it for yourself, in this clone. Nothing of it is committed."
)
@click.option(
    "--domain", metavar="NAME", help="The area of the project that it belongs to, such as frontend.forms."
)
@click.option("--replaces", metavar="ID", help="An older entry, which goes out of use once this one is kept.")
@click.option("--families", multiple=True, metavar="A,B", help="Give it to these model families only.")
@click.option("--reason", help="Why it exists, for reviewers.")
@click.option(
    "--allow",
    multiple=True,
    type=click.Choice(OVERRULABLE),
    help="Accept text that only looks like a secret or a path in a home folder.",
)
@click.option(
    "--block", metavar="REGEX", help="Block shell commands that match, and show the agent the entry's text."
)
@click.option(
    "--warn",
    "warn_at",
    metavar="REGEX",
    help="Remind the agent of the entry when it runs a command that matches.",
)
@commit_option
@json_option
def add(
    entry_id: str,
    text: str,
    stems: tuple[str, ...],
    paths: tuple[str, ...],
    redirect_class: str | None,
    cues: tuple[str, ...],
    branch: str | None,
    personal: bool,
    domain: str | None,
    replaces: str | None,
    families: tuple[str, ...],
    reason: str | None,
    allow: tuple[str, ...],
    block: str | None,
    warn_at: str | None,
    no_commit: bool,
    as_json: bool,
    **expected: Any,
) -> None:
    """Add an entry, which is a lesson that rematch gives to your agent, and commit it.

    The entry starts on trial: rematch counts how new sessions go with it, and then keeps it or takes it out
    of use.

    Use --never, --must, --holds or --without-error to give it an expectation, which says what the agent's
    tool calls should look like. rematch then checks the calls itself, and shows at once how often past
    sessions broke the expectation. Without one, rematch notices the mistake only when you correct the agent,
    and the entry applies to every session unless you give --stems or --paths.

    \b
    Examples:
      rematch add use-pnpm --text "Install packages with pnpm." \\
        --never 'npm install|i|add' --instead 'pnpm install|i|add'
      rematch add lint-first --text "Lint before you commit." \\
        --after 'edit:**/*.go' --must 'make lint' --before 'git commit'
    """
    if block and warn_at:
        raise click.UsageError("Give --block or --warn, not both.")
    repo = repository()
    entry = Entry(
        id=entry_id,
        text=text.strip(),
        trigger=Trigger(comma_separated(stems), comma_separated(paths)),
        redirect_class=redirect_class,
        cues=comma_separated(cues),
        branch=branch,
        personal=personal,
        domain=domain,
        replaces=replaces,
        families=tuple(dict.fromkeys(map(family_of, comma_separated(families)))),
        reason=reason,
        allow=tuple(dict.fromkeys(allow)),
        expect=expectation_from(expected),
        guard=Guard("block" if block else "warn", block or warn_at) if block or warn_at else None,
    )
    warn_of(repo.view().policy_problems)  # the gate then has default limits
    admission = admit(repo, entry)
    refusal = admission.refusal
    past = None if refusal else preview(repo, entry)
    if as_json:
        why = {"limit": refusal.limit, "message": refusal.message} if refusal else {"past": past}
        print_json({"outcome": admission.outcome, "id": admission.id, **why})
    if refusal and admission.outcome == "refused":
        raise RematchError(f"{entry_id} is refused: {refusal.message}")
    if refusal:
        (warn if as_json else say)(f"No entry was made: {refusal.message}.")
        return
    if past and not as_json:
        applies = f" It applies {'when: ' if entry.trigger != Trigger() else ''}{entry.trigger}."
        always = entry.expect and entry.trigger == Trigger()
        say(on_trial(entry) + ("" if always else applies), *preview_lines(entry, past))
        say(*few_controls_warning(repo.view(), [entry_id]))
    for doubt in _doubts(repo, entry):
        warn(doubt)
    if not no_commit:
        report_commits(commit_decisions(repo, typed=True, only=entry_id), as_json)


def _doubts(repo: Repository, entry: Entry) -> Iterator[str]:
    """What is allowed, but would leave the entry unloaded or unmatched for weeks without a sign."""
    stems = entry.trigger.stems
    if entry.cues and not entry.redirect_class:
        counted = "no correction" if entry.expect else "every plain rejection"
        yield f"--cues have no effect without --class: {counted} will count as recurrence"
    if len(stems) == 1 and len(stems[0].split()) > 1:
        yield (
            f"`{stems[0]}` counts as one stem, so a task must contain that exact phrase; put commas "
            "between separate words"
        )
    yield from (
        f"the stem `{stem}` has no letter or digit, so it never occurs" for stem in stems if not words(stem)
    )
    if not entry.in_scope(repo.branch()):
        yield (
            f"agents get it only on the branch {entry.branch}, once its file is there, and you are on "
            f"{repo.branch()}"
        )
