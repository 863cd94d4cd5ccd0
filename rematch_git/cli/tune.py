"""`rematch tune`"""

import click

from rematch_git.cli import drafts
from rematch_git.cli.options import commit_option, entry_ids, json_option, repository
from rematch_git.cli.output import print_json, say
from rematch_git.learning.suggesting import propose_tunings


@click.command("tune")
@click.argument("entry_id", metavar="[ID]", required=False, shell_complete=entry_ids)
@click.option("--yes", "-y", is_flag=True, help="Accept what is proposed.")
@commit_option
@json_option
def command(entry_id: str | None, yes: bool, no_commit: bool, as_json: bool) -> None:
    """Propose a better trigger for an entry, or for every entry that needs one.

    A trigger is the words and paths that say which tasks an entry applies to. This command looks for
    sessions in which you corrected the entry's mistake although its trigger did not match, and proposes a
    trigger that would have matched. If you accept the proposal, the entry gets a new version and its trial
    starts again.

    \b
    Example:
      rematch tune use-pnpm
    """
    repo = repository()
    library, rows, refusals = repo.view().library, [], []
    for proposal, tuning in propose_tunings(repo, entry_id):
        if not as_json:
            say(
                proposal.id,
                f"  now       {library[proposal.id].entry.trigger}",
                f"  proposed  {tuning.trigger}",
            )
            say(f"It {tuning}." + ("" if yes else f" `rematch accept {proposal.id}` starts its trial."))
        outcome: dict[str, object] = {"outcome": "proposed", "id": proposal.id}
        if yes:
            admission = drafts.take(repo, proposal, proposal.entry, no_commit, as_json)
            outcome = drafts.admission_fields(admission)
            refusals += [drafts.refused(proposal, admission)] if admission.outcome == "refused" else []
        reach = {"before": tuning.before, "after": tuning.after, "total": tuning.total}
        rows.append({**outcome, "trigger": tuning.trigger, **reach})
    if as_json:
        print_json(rows)
    elif not rows:
        whose = f"{entry_id}'s trigger has missed no" if entry_id else "no trigger has missed a new"
        say(f"Nothing to tune: in this clone, {whose} session in which you corrected its mistake.")
    if refusals:
        raise refusals[0]
