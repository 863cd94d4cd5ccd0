"""`rematch mark`, `unmark`, `disable` and `enable`: the user's word on a session."""

import sys

import click

from rematch_git.base.plain import plain_line
from rematch_git.cli.count import decide_and_commit
from rematch_git.cli.options import commit_option, entry_argument, entry_ids, json_option, repository
from rematch_git.cli.output import print_json, say
from rematch_git.store.repository import Repository
from rematch_git.workflows import marks

session_option = click.option(
    "--session", metavar="SESSION", help="A transcript, or the start of an id or hash. Default: the latest."
)
input_option = click.option(
    "--input",
    "number",
    type=click.IntRange(1),
    metavar="N",
    help="The number of your message, as `rematch why` lists it.",
)


@click.command()
@click.argument("entries", nargs=-1, metavar="[ID]...", shell_complete=entry_ids)
@session_option
@input_option
@commit_option
@json_option
def mark(
    entries: tuple[str, ...], session: str | None, number: int | None, no_commit: bool, as_json: bool
) -> None:
    """Say that a message of yours corrected the agent, when rematch did not notice.

    It takes your last message, unless you choose one with --input. In a terminal it shows that message and
    asks you first.

    Name the entries that the agent ignored. If you name none, the correction counts against the entries
    whose cue words are in your message. If there are no such entries, it counts against every entry that
    matched the session.

    \b
    Example:
      rematch mark use-pnpm --input 3
    """
    repo = repository()
    chosen = _confirmed(repo, session, number, as_json, redirect=True)
    marked = marks.mark(repo, chosen.session, chosen.input, entries)
    if not as_json:
        say(f"Marked {_named(marked)}")
        if marked.recurred:
            say(f"It counts as recurrence for {', '.join(marked.recurred)}.")
        else:
            cause = "it is about no entry that matched that session"
            say(f"No counter moves: {cause}. See `rematch why {marked.session[:8]}`.")
    decide_and_commit(repo, no_commit, as_json, {"mark": marked})


@click.command()
@session_option
@input_option
@commit_option
@json_option
def unmark(session: str | None, number: int | None, no_commit: bool, as_json: bool) -> None:
    """Say that a message of yours was not a correction, although rematch took it for one.

    It takes the last correction, unless you choose one with --input. The counters change, but a decision
    that was already made stays. To undo a retirement, run `rematch revive`.

    \b
    Example:
      rematch unmark --session 3fa9c1d2 --input 2
    """
    repo = repository()
    chosen = _confirmed(repo, session, number, as_json, redirect=False)
    marked = marks.unmark(repo, chosen.session, chosen.input)
    if not as_json:
        say(f"Unmarked {_named(marked)}")
    decide_and_commit(repo, no_commit, as_json, {"mark": marked})


def _confirmed(
    repo: Repository, session: str | None, number: int | None, as_json: bool, *, redirect: bool
) -> marks.Chosen:
    """A mark can retire an entry, and the last input is often not the one that the user has in mind."""
    chosen = marks.choose_input(repo, session, number, redirect=redirect)
    if not (number or as_json) and sys.stdin.isatty() and sys.stdout.isatty():
        say(f"Input {chosen.input} of session {chosen.session[:8]}:", f"  {plain_line(chosen.text, 400)}")
        if not click.confirm(f"{'Mark' if redirect else 'Unmark'} it as a correction?", default=True):
            say(f"Nothing changed. `rematch why {chosen.session[:8]}` lists the inputs; --input N takes one.")
            raise SystemExit(1)
    return chosen


def _named(marked: marks.Marked) -> str:
    return f'input {marked.input} of session {marked.session[:8]}: "{plain_line(marked.text, 70)}"'


@click.command()
@entry_argument
@session_option
@commit_option
@json_option
def disable(entry_id: str, session: str | None, no_commit: bool, as_json: bool) -> None:
    """Stop giving an entry to agents in this clone, and count harm in its latest matched session.

    \b
    Example:
      rematch disable use-pnpm
    """
    repo = repository()
    already = entry_id in repo.settings.muted
    harmed = marks.disable(repo, entry_id, session)
    if not as_json:
        state = "was disabled already" if already else "is disabled in this clone, from the next session on"
        harm = f"Session {harmed[:8]} counts as harm." if harmed else "No counter moves."
        say(f"{entry_id} {state}. {harm}")
    decide_and_commit(repo, no_commit, as_json, {"id": entry_id, "harmed": harmed})


@click.command()
@entry_argument
@json_option
def enable(entry_id: str, as_json: bool) -> None:
    """Give a disabled entry to agents again. The harm that was counted stays.

    \b
    Example:
      rematch enable use-pnpm
    """
    changed = marks.enable(repository(), entry_id)
    if as_json:
        print_json({"id": entry_id, "changed": changed})
    else:
        say(f"{entry_id} is enabled again." if changed else f"{entry_id} was not disabled.")
