"""`rematch retire`, `revive`, `promote`, `pin` and `unpin`: the user's word on an entry."""

from collections.abc import Sequence

import click
import msgspec

from rematch_git.cli.options import commit_option, entry_argument, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say, warn
from rematch_git.store.repository import Repository
from rematch_git.workflows import lifecycle
from rematch_git.workflows.committing import Committed
from rematch_git.workflows.export import stale_exports
from rematch_git.workflows.few_controls import few_controls_warning
from rematch_git.workflows.listing import listed


@click.command()
@entry_argument
@click.option("--reason", help="Why, for reviewers.")
@commit_option
@json_option
def retire(entry_id: str, reason: str | None, no_commit: bool, as_json: bool) -> None:
    """Retire an entry by hand. Its file and counters stay.

    \b
    Example:
      rematch retire use-pnpm --reason "We moved to bun."
    """
    repo = repository()
    decision = lifecycle.retire(repo, entry_id, reason)
    conclude(repo, entry_id, "is retired" if decision else "was retired already", no_commit, as_json)


@click.command()
@entry_argument
@commit_option
@json_option
def revive(entry_id: str, no_commit: bool, as_json: bool) -> None:
    """Put a retired or dormant entry on trial again. This starts a new round, with the counters at zero.

    \b
    Example:
      rematch revive use-pnpm
    """
    repo = repository()
    decision = lifecycle.revive(repo, entry_id)
    warning = few_controls_warning(repo.view(), [entry_id])
    conclude(repo, entry_id, f"is on trial again, in round {decision.round}", no_commit, as_json, warning)


@click.command()
@entry_argument
@commit_option
@json_option
def promote(entry_id: str, no_commit: bool, as_json: bool) -> None:
    """Share a branch's entry with all branches. It keeps its status and counters.

    It also shares a personal entry with the team. That one is committed, and starts a new trial.

    \b
    Example:
      rematch promote no-new-migrations
    """
    repo = repository()
    lifecycle.promote(repo, entry_id)
    conclude(repo, entry_id, "is shared: agents get it on every branch that has its file", no_commit, as_json)


@click.command()
@entry_argument
@commit_option
@json_option
def pin(entry_id: str, no_commit: bool, as_json: bool) -> None:
    """Keep an entry in use, whatever its counters say.

    rematch still counts its sessions, but never retires or shelves it, and it does not count towards the
    policy's limits. If it was retired or dormant, its counters start again from zero.

    \b
    Example:
      rematch pin use-pnpm
    """
    repo = repository()
    lifecycle.pin(repo, entry_id)
    conclude(repo, entry_id, "is pinned", no_commit, as_json)


@click.command()
@entry_argument
@commit_option
@json_option
def unpin(entry_id: str, no_commit: bool, as_json: bool) -> None:
    """Let rematch judge a pinned entry again. The sessions counted while it was pinned count too.

    \b
    Example:
      rematch unpin use-pnpm
    """
    repo = repository()
    lifecycle.unpin(repo, entry_id)
    conclude(
        repo, entry_id, "is not pinned; the next count or `rematch decide` judges it", no_commit, as_json
    )


def conclude(
    repo: Repository,
    entry_id: str,
    state: str,
    no_commit: bool,
    as_json: bool,
    more: Sequence[str] = (),
    **fields: object,
) -> None:
    """Commit what was done to an entry, and say so, with `more` lines or more JSON `fields`."""
    committed = Committed() if no_commit else lifecycle.commit_entry(repo, entry_id)
    view = repo.view()
    if as_json:
        print_json({**msgspec.to_builtins(listed(view, view.library[entry_id])), **fields})
    else:
        say(f"{entry_id} {state}.", *more)
    report_commits(committed, as_json)
    if entry_id in repo.settings.muted and not view.library[entry_id].status.archived:
        warn(f"{entry_id} stays disabled in this clone until `rematch enable {entry_id}`")
    for line in stale_exports(repo, view.library):
        warn(line)
    path = view.entry_paths[entry_id]
    if not (no_commit or as_json or committed.obstacle) and lifecycle.is_uncommitted(repo, path):
        say(f"{path} holds uncommitted work of yours, so committing it is left to you.")
