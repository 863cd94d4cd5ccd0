"""`rematch ls`"""

import sys
from functools import partial

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, print_table, say, warn, warn_of
from rematch_git.rules.team_record import TeamRecord
from rematch_git.store.repository import Repository
from rematch_git.workflows.listing import QUIET_SHOWN, Listed, listing, located


@click.command()
@click.option("--rev", metavar="REV", help="Read a revision instead of the working tree.")
@click.option("--all", "everything", is_flag=True, help="Also list each tracked rule that nobody has broken.")
@json_option
def ls(rev: str | None, everything: bool, as_json: bool) -> None:
    """List the entries with their status and raw counters.

    A provisional entry is on trial, and a kept one has passed. The agent no longer gets an entry that is
    retired (it failed) or dormant (it had no result, or was replaced).

    Matched counts the sessions in which the agent had the entry and it applied. Recurrence counts those in
    which the mistake happened anyway (`rematch audit` calls this broken). Harm counts those in which the
    agent got stuck on new errors, or you interrupted it or disabled the entry. Missed counts the sessions
    in which you corrected the mistake although the entry's trigger did not match the task.

    \b
    Example:
      rematch ls --rev origin/main
    """
    repo = Repository.open() if rev else repository()
    view = repo.at(rev) if rev else repo.view()
    # The table names no finding, since that takes an audit.
    records = partial(_records, repo, rev) if as_json else tuple
    entries = located(repo, view, listing(view, branches=as_json), records, rev)
    warn_of([*view.problems, *view.ledger.problems()])
    if as_json:
        print_json(entries)
    elif entries:
        muted = [] if rev else repo.settings.muted
        quiet = [
            e
            for e in entries
            if e.is_quiet and e.id not in muted and not view.library[e.id].entry.enforcement
        ]
        quiet = [] if everything or len(quiet) <= QUIET_SHOWN else quiet
        hidden = {entry.id for entry in quiet}
        if shown := [entry for entry in entries if entry.id not in hidden]:
            print_entries(shown, muted)
        if quiet:
            applied = sum(bool(entry.matched) for entry in quiet)
            say(
                f"{len(quiet):,} tracked rules have not been broken since they were tracked.",
                f"{applied:,} of them applied in some session. `rematch ls --all` lists them.",
            )
        if sys.stdout.isatty():  # a script that reads the table gets only its rows
            say("", "`rematch help ls` explains these columns.")
    else:
        say('There are no entries. `rematch add ID --text "…"` adds one.')
    for entry in entries:
        if trouble := entry.rule and entry.rule.trouble(entry.id):
            warn(trouble)


def _records(repo: Repository, revision: str | None) -> list[TeamRecord]:
    from rematch_git.auditing.running import tracked_records  # the table does without this slow import

    return tracked_records(repo, revision)


def print_entries(entries: list[Listed], muted: list[str]) -> None:
    print_table(
        ["entry", "status", "matched", "recurrence", "harm", "missed", "text"],
        [[e.id, e.status, e.matched, e.recurrence, e.harm, e.missed, _about(e, muted)] for e in entries],
        cut=["text"],
    )


def _about(entry: Listed, muted: list[str]) -> str:
    rule, advice = entry.rule, entry.advice
    notes = {
        f"in {rule.place if rule else entry.in_place}": entry.in_place,
        rule.state if rule else "": rule and rule.state != "held",
        "its glob matches no file": advice and advice.finding == "error",
        "disabled": entry.id in muted,
        "personal": entry.personal,
        "pinned": entry.pinned,
        "built-in": entry.builtin,
        f"on {entry.branch}": entry.branch,
        f"replaced by {entry.replaced_by}": entry.replaced_by,
    }
    shown = ", ".join(note for note, holds in notes.items() if holds)
    return f"({shown}) {entry.text}" if shown else entry.text
