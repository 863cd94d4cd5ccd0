"""`rematch ls`"""

import click

from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, print_table, say, warn, warn_of
from rematch_git.store.repository import Repository
from rematch_git.workflows.listing import Listed, listing, located


@click.command()
@click.option("--rev", metavar="REV", help="Read a revision instead of the working tree.")
@json_option
def ls(rev: str | None, as_json: bool) -> None:
    """List all entries with their status and raw counters.

    Missed: sessions in which you made the entry's correction although its trigger did not hit.

    \b
    Example:
      rematch ls --rev origin/main
    """
    repo = Repository.open() if rev else repository()
    view = repo.at(rev) if rev else repo.view()
    entries = located(repo, view, listing(view, branches=as_json), rev)
    warn_of([*view.problems, *view.ledger.problems()])
    if as_json:
        print_json(entries)
    elif entries:
        print_entries(entries, [] if rev else repo.settings.muted)
    else:
        say('No entries. `rematch add ID --text "…"` puts one on trial.')
    for entry in entries:
        if trouble := entry.rule and entry.rule.trouble(entry.id):
            warn(trouble)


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
        f"{rule.state if rule and rule.state != 'held' else advice and advice.finding}": advice,
        "disabled": entry.id in muted,
        "pinned": entry.pinned,
        "built-in": entry.builtin,
        f"on {entry.branch}": entry.branch,
        f"replaced by {entry.replaced_by}": entry.replaced_by,
    }
    shown = ", ".join(note for note, holds in notes.items() if holds)
    return f"({shown}) {entry.text}" if shown else entry.text
