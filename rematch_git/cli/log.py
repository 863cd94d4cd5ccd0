"""`rematch log`"""

import click

from rematch_git.base.plain import plain_line
from rematch_git.base.times import iso
from rematch_git.cli.options import entry_ids, json_option
from rematch_git.cli.output import print_json, say, warn
from rematch_git.reviewing.diff_sections import field_lines
from rematch_git.reviewing.log import EntryEvent, log
from rematch_git.store.repository import Repository
from rematch_git.store.revisions import UNSHALLOW, is_shallow


@click.command("log")
@click.argument("entry_id", metavar="[ID]", required=False, shell_complete=entry_ids)
@click.option("--rev", metavar="REV", help="Read the history of a revision instead of this branch.")
@click.option(
    "-n", "--max-count", type=click.IntRange(min=1), metavar="N", help="Show only the latest N events."
)
@json_option
def command(entry_id: str | None, rev: str | None, max_count: int | None, as_json: bool) -> None:
    """Show each edit and decision of one entry, or of all, with who committed it and the counters.

    The oldest comes first, and times are UTC. After a squash merge, a decision still shows its original
    time and text.

    \b
    Example:
      rematch log use-pnpm
    """
    repo = Repository.open()
    events = log(repo if rev else repo.require_set_up(), entry_id, rev)[-(max_count or 0) :]
    if as_json:
        print_json(events)
        return
    personal = repo.view().personal_ids
    width = max((len(event.entry) for event in events), default=0)
    for event in events:
        uncommitted = "personal" if event.entry in personal else "not committed yet"
        who = f"{event.commit[:7]} {plain_line(event.author or '')}" if event.commit else uncommitted
        when = iso(event.at)[:16].replace("T", " ")
        say(
            f"{when}  {event.entry:{width}}  {event.event:8}  {who}",
            *(f"    {line}" for line in _about(event)),
        )
    if not events:
        say("No entry has a history yet.")
    if is_shallow(repo.git):
        warn(f"older events may be missing or credited to the wrong commit; {UNSHALLOW}")


def _about(event: EntryEvent) -> list[str]:
    if event.because:
        lines = [plain_line(event.because) + (" (by hand)" if event.by == "user" and event.counters else "")]
        return [*lines, str(event.counters)] if event.counters else lines
    left = [f"the earlier wording had {event.counters}"] if event.counters else []
    return [*field_lines(event.fields), *left]
