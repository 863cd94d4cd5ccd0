"""`rematch count`, `decide` and `sync`: the worker's steps, by hand."""

import os

import click

from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say, warn, warn_of
from rematch_git.entries.decision import Decision
from rematch_git.entries.decision_messages import news_line
from rematch_git.output.numbers import counted
from rematch_git.store.repository import Repository
from rematch_git.workflows import committing
from rematch_git.workflows.backtest import background_warning
from rematch_git.workflows.briefing import already_told
from rematch_git.workflows.catch_up import catch_up
from rematch_git.workflows.count import count
from rematch_git.workflows.decide import decide, open_to_background_harm, spared

_NOTES_SHOWN = 5


@click.command("count")
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@commit_option
@json_option
def count_command(files: tuple[str, ...], no_commit: bool, as_json: bool) -> None:
    """Count sessions towards the entries' counters, and commit any decision that follows.

    rematch normally does this in the background. Without a FILE, it counts the sessions that it has not
    counted yet. Counting a session twice changes nothing.

    A transcript that you name is counted even if its session ran in another repository. To read past
    sessions for comparison, use `rematch import --history` instead.

    A FILE may also be what Claude Code printed with `--output-format stream-json`, or the `execution_file`
    of claude-code-action.

    \b
    Example:
      rematch count session.jsonl
    """
    repo = repository()
    if files:
        results = count(repo, [os.path.abspath(file) for file in files])
    else:
        results = [result for found in catch_up(repo).values() for result in found]
    for result in results:
        more = len(result.notes) - _NOTES_SHOWN
        for note in [*result.notes[:_NOTES_SHOWN], *([f"and {more} more lines"] if more > 0 else [])]:
            warn(note if result.outcome == "refused" else f"{result.source}: {note}")
    if not as_json:
        outcomes = [result.outcome for result in results]
        already = f" ({outcomes.count('unchanged')} counted before)" if "unchanged" in outcomes else ""
        say(f"Counted {counted(outcomes.count('counted'), 'session')}{already}.")
    decide_and_commit(repo, no_commit, as_json, {"sessions": results})
    if any(result.outcome == "refused" for result in results):
        raise SystemExit(1)


@click.command("decide")
@commit_option
@json_option
def decide_command(no_commit: bool, as_json: bool) -> None:
    """Keep, retire or shelve the entries whose counters call for it, and commit those decisions.

    \b
    Example:
      git pull && rematch decide
    """
    repo = repository()
    if not decide_and_commit(repo, no_commit, as_json, {}) and not as_json:
        say("No status changes.")
    if repo.view().policy_problems:
        raise SystemExit(1)


@click.command("sync")
@json_option
def sync_command(as_json: bool) -> None:
    """Commit the decisions, entries and session counts that rematch has not committed yet.

    \b
    Example:
      rematch sync && git push
    """
    repo = repository()
    decide(repo)
    committed = committing.sync(repo)
    left = [
        f"The sessions counted on {branch} will go with your next commit on that branch."
        for branch in committed.other_branches
    ]
    report_commits(committed, as_json)
    if as_json:
        print_json(committed)
    elif left := left + _left_to_the_user(repo):
        say(*left)
    elif not (committed.commits or committed.obstacle):
        say("Nothing is waiting.")
    if committed.obstacle:
        raise SystemExit(1)


def decide_and_commit(repo: Repository, no_commit: bool, as_json: bool, fields: dict[str, object]) -> bool:
    """Returns whether a status changed."""
    decisions = decide(repo)
    view = repo.view()
    warn_of([*view.problems, *view.ledger.problems()])
    if view.policy_problems:
        warn("rematch decides nothing until you fix the policy")
    asked = spared(repo)
    questions = [*map(str, asked), *_offers(repo, decisions)]
    already_told(repo, decisions, [] if as_json else questions)
    committed = committing.Committed() if no_commit else committing.commit_decisions(repo, typed=True)
    if as_json:
        told = [
            {"id": d.entry, "status": d.status, "because": d.because, "counters": d.counters}
            for d in decisions
        ]
        print_json({**fields, "decisions": told, "spared": asked, "commits": committed.commits})
    else:
        say(*(line[:1].upper() + line[1:] + "." for line in map(news_line, decisions)))
        if open_to_background_harm(view.library, decisions) and (warning := background_warning(repo)):
            say(warning)
        say(*questions)
    report_commits(committed, as_json)
    if decisions and not (as_json or no_commit):
        say(*_left_to_the_user(repo))
    return bool(decisions)


def _offers(repo: Repository, decisions: list[Decision]) -> list[str]:
    if not (ended := [decision.entry for decision in decisions if decision.status.archived]):
        return []
    from rematch_git.workflows.proposals.enforcing import enforcement_offers  # it imports the YAML library

    return enforcement_offers(repo, ended)


def _left_to_the_user(repo: Repository) -> list[str]:
    from rematch_git.workflows.lifecycle import left_to_the_user  # it imports the YAML library

    return left_to_the_user(repo)
