"""`rematch learn`"""

from functools import partial
from typing import Any

import click

from rematch_git.base.plain import plain_line
from rematch_git.base.private_text import private
from rematch_git.base.times import day
from rematch_git.cli import drafts
from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.cli.preview_text import history_lines
from rematch_git.entries.entry import Entry
from rematch_git.learning.learn import learn, preview, session_to_learn_from
from rematch_git.output.numbers import counted
from rematch_git.rules.english.subjects import subjects
from rematch_git.store.repository import Repository
from rematch_git.workflows.few_controls import few_controls_warning
from rematch_git.workflows.preview import preview as tried_on_history
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import LEARN

_MATCHES_SHOWN = 5


@click.command("learn")
@click.argument("complaint", nargs=-1, required=True)
@click.option(
    "--session",
    metavar="SESSION",
    help="The session that you mean, as a transcript, id or hash. Default: the latest.",
)
@click.option("--yes", "-y", is_flag=True, help="Accept the draft without asking.")
@click.option("--no-model", is_flag=True, help="Use your own words although a model is chosen.")
@drafts.amendment_options
@commit_option
@json_option
def command(
    complaint: tuple[str, ...],
    session: str | None,
    yes: bool,
    no_model: bool,
    no_commit: bool,
    as_json: bool,
    **amendments: Any,
) -> None:
    """Draft an entry from a complaint about the latest session.

    rematch shows which past sessions the draft would have applied to, and asks you to accept, change or
    cancel it. If there is no terminal and you did not give --yes, it saves the draft for `rematch
    proposals`. If you have not chosen a model, your own words become the entry's text.

    \b
    Example:
      rematch learn "Don't use npm here. Install with pnpm."
    """
    repo, said = repository(), " ".join(complaint)
    use_model = not no_model and amendments["text"] is None
    amend = partial(drafts.amended, given=amendments)
    lesson = learn(repo, said, session_to_learn_from(repo, session), use_model=use_model, amend=amend)
    if lesson.remark:
        warn(lesson.remark)
    entry = amend(lesson.entry)
    # --yes was given before the user knew of the other rule.
    yes = yes and not lesson.contradicts
    if not as_json:
        _show(repo, entry)
    while not (yes or as_json) and drafts.has_terminal():
        answer = click.prompt(
            "[a]ccept, [e]dit or [c]ancel", type=click.Choice("aec", False), show_choices=False
        )
        if answer == "c":
            say("Cancelled. Nothing was stored.")
            return
        if not (yes := answer == "a"):
            _show(repo, entry := drafts.edited(entry))
    past = preview(repo, entry)
    proposal = inbox.put_forward(repo, entry, LEARN, note=lesson.remark or "", topic=subjects(private(said)))
    admission = drafts.take(repo, proposal, entry, no_commit, as_json) if yes else None
    if admission and admission.outcome == "admitted" and not as_json:
        say(*few_controls_warning(repo.view(), [entry.id]))
    if as_json:
        outcome = (
            drafts.admission_fields(admission) if admission else {"outcome": "proposed", "id": proposal.id}
        )
        matches = {"sessions": past.sessions, "matched": len(past.matched)}
        print_json({**outcome, "draft": drafts.proposal_fields(proposal), "past": matches})
    elif not admission:
        say(f"It is in the inbox. `rematch accept {proposal.id}` puts it on trial.")
    if admission and admission.outcome == "refused":
        raise drafts.refused(proposal, admission)


def _show(repo: Repository, entry: Entry) -> None:
    say(entry.id, *drafts.describe(entry), "")
    if entry.expect:
        say(*history_lines(entry, tried_on_history(repo, entry)))
        return
    past = preview(repo, entry)
    say(f"It would have matched {len(past.matched)} of {counted(past.sessions, 'past session')}.")
    for digest in past.matched[:_MATCHES_SHOWN]:
        flag = " (you made this correction)" if digest.session in past.redirected else ""
        task = plain_line(private(digest.inputs[0].text), 60)
        say(f"  {day(digest.at)}  {digest.session[:8]}  {task}{flag}")
    if len(past.matched) <= 1 and (entry.trigger.stems or entry.trigger.paths):
        say(
            "If it should apply to every task, give `--stems '' --paths ''`, or delete its trigger in the "
            "editor."
        )
    if missed := past.redirected - {digest.session for digest in past.matched}:
        say(f"It would have missed {counted(len(missed), 'session')} in which you made this correction.")
