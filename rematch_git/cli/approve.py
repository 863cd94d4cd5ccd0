"""`rematch approve`"""

import sys
from dataclasses import replace

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.plain import plain_line
from rematch_git.cli.options import entry_ids, json_option, repository
from rematch_git.cli.output import print_json, print_table, say, warn_of
from rematch_git.entries.guards import patterns_of
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.wording import in_words
from rematch_git.store.repository import Repository
from rematch_git.workflows import approve as approvals
from rematch_git.workflows.approve import Approval

_HASH_SHOWN = 16


@click.command()
@click.argument("entry_id", metavar="[ID]", required=False, shell_complete=entry_ids)
@click.option("--yes", is_flag=True, help="Approve without being asked.")
@click.option(
    "--hash", "seen", metavar="HASH", help="Approve without being asked, if the content still has this hash."
)
@click.option("--revoke", is_flag=True, help="Take the approval back.")
@json_option
def approve(entry_id: str | None, yes: bool, seen: str | None, revoke: bool, as_json: bool) -> None:
    """Allow an entry to block tool calls, or to give the agent a script, in this clone.

    Every script needs your approval. So does a block that a model wrote, that was imported, or that came
    with somebody else's branch. This command shows it and asks you. If it changes later, you must approve
    it again. rematch never runs a script itself; it only hands it to the agent.

    Without an ID, the command lists what is waiting for approval.

    \b
    Example:
      rematch approve release-steps
    """
    if revoke and (yes or seen):
        raise click.UsageError("--revoke goes with neither --yes nor --hash")
    if not entry_id and (yes or seen or revoke):
        raise click.UsageError("name the entry; `rematch approve` lists those that are waiting")
    repo = repository()
    warn_of(repo.view().problems)
    if not entry_id:
        _list(approvals.awaiting(repo), as_json)
    elif revoke:
        approvals.revoke(repo, entry_id)
        _conclude({"id": entry_id, "given": False}, f"Revoked the approval of {entry_id}.", as_json)
    else:
        _approve(repo, approvals.approval_of(repo, entry_id), yes, seen, as_json)


def _approve(repo: Repository, approval: Approval, yes: bool, seen: str | None, as_json: bool) -> None:
    short = approval.hash[:_HASH_SHOWN]
    if not as_json:
        _show(approval)
    if seen is not None and seen.strip().lower() not in (short, approval.hash):
        raise RematchError(f"the hash of {approval.id} is now {short}, not {seen}; read it again")
    if not (approval.given or yes or seen):
        if as_json or not sys.stdin.isatty():
            if as_json:
                print_json(approval)
            raise RematchError(
                f"not approved; to approve, run `rematch approve {approval.id} --hash {short}`"
            )
        if not click.confirm("Approve it for this clone?"):
            raise RematchError(f"not approved; the {approval.parts} of {approval.id} will take no effect")
    approvals.approve(repo, approval)
    done = (
        "It was approved already." if approval.given else "Approved. Sessions that start from now on have it."
    )
    _conclude(replace(approval, given=True), done, as_json)


def _show(approval: Approval) -> None:
    say(f"{approval.id}: {plain_line(approval.text)}")
    if approval.source:
        say(f"source: {plain_line(approval.source)}")
    if approval.foreign:
        say("", "Its block is not on the default branch, and was not written in this clone.")
    if guard := approval.guard:
        say("", "It blocks every tool call with:")
        say(*(_indented(f"{part} matching {pattern}") for part, pattern in patterns_of(guard)))
        say(*[_indented(f"{guard.failures} failures in a row before it")] if guard.failures else [])
    if approval.expect:
        say(
            "",
            "It blocks every tool call that breaks this expectation:",
            _indented(in_words(Expectation.of(approval.expect))),
        )
    if approval.script:
        say("", "It gives the agent this script to run:", _indented(approval.script.strip()))
    say("", f"hash: {approval.hash[:_HASH_SHOWN]}")


def _indented(text: str) -> str:
    """Every line has the bar, so that none can pass for rematch's own words."""
    return "\n".join(f"  | {line}" for line in text.split("\n"))


def _list(waiting: list[Approval], as_json: bool) -> None:
    if as_json:
        print_json(waiting)
    elif waiting:
        print_table(["entry", "waiting", "text"], [[a.id, a.parts, a.text] for a in waiting], cut=["text"])
        say("Run `rematch approve ID` to read one and approve it.")
    else:
        say("Nothing waits for approval.")


def _conclude(result: object, line: str, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        say(line)
