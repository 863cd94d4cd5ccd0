"""What `learn`, `proposals`, `accept` and `tune` share: showing a draft, amending it, and admitting it."""

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import BadFile
from rematch_git.cli.options import comma_separated
from rematch_git.cli.output import report_commits, say, warn
from rematch_git.entries.entry import Entry, one_line
from rematch_git.entries.guards import patterns_of
from rematch_git.entries.lint import lint
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.wording import in_words
from rematch_git.learning.amending import reworded, unenforced
from rematch_git.rules.shortening import shortened
from rematch_git.sessions.predicate import Trigger
from rematch_git.store.formats.entry_files import entry_bytes, parse_entry
from rematch_git.store.repository import Repository
from rematch_git.workflows.admit import Admission
from rematch_git.workflows.lifecycle import commit_entry
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import Proposal

Command = TypeVar("Command", bound=Callable[..., Any])

_AMENDMENTS = (
    click.option("--as", "new_id", metavar="ID", help="Give the entry this id."),
    click.option("--text", help="Use this text in place of the draft's."),
    click.option(
        "--stems",
        multiple=True,
        metavar="A,B",
        help="Apply it only to tasks that mention these words. Give '' to remove them.",
    ),
    click.option(
        "--paths",
        multiple=True,
        metavar="GLOB",
        help="Apply it only to tasks that touch such files. Give '' to remove them.",
    ),
    click.option(
        "--class",
        "redirect_class",
        metavar="NAME",
        help="A name for the mistake that the entry should prevent.",
    ),
    click.option(
        "--cues", multiple=True, metavar="A,B", help="Words that you use when you correct that mistake."
    ),
    click.option("--branch", help="Give it to agents only on the branch that you name."),
    click.option(
        "--domain", metavar="NAME", help="The area of the project that it belongs to, such as frontend.forms."
    ),
    click.option(
        "--replaces", metavar="ID", help="An older entry, which goes out of use once this one is kept."
    ),
    click.option(
        "--personal/--shared",
        default=None,
        help="Keep it for yourself in this clone, or commit it for the team. The draft says which.",
    ),
    click.option(
        "--enforce",
        type=click.Choice(["warn", "block"]),
        help="Warn the agent when it breaks the expectation, or block the call and say what to do instead.",
    ),
    click.option(
        "--no-guard", is_flag=True, help="Only advise the agent. Do not warn it or block its tool calls."
    ),
)


def amendment_options(command: Command) -> Command:
    for option in reversed(_AMENDMENTS):
        command = option(command)
    return command


def amended(entry: Entry, given: dict[str, Any]) -> Entry:
    """`given` holds the values of `amendment_options`."""
    names = ("redirect_class", "branch", "domain", "replaces")
    named: dict[str, Any] = {name: given[name] or None for name in names if given[name] is not None}
    entry = replace(entry, **named)
    if given["text"] is not None:
        entry = reworded(entry, given["text"])
    stems, paths, cues = (
        comma_separated(given[name]) if given[name] else present
        for name, present in (
            ("stems", entry.trigger.stems),
            ("paths", entry.trigger.paths),
            ("cues", entry.cues),
        )
    )
    if given["personal"] is not None:
        entry = replace(entry, personal=given["personal"])
    if given["enforce"]:
        if not (entry.expect and entry.expect.can_be_enforced):
            raise RematchError(f"{entry.id} has no expectation that can be checked before a call runs")
        entry = replace(entry, expect=entry.expect.replacing(enforce=given["enforce"]))
    if given["no_guard"]:
        entry = unenforced(entry)
    return replace(entry, id=given["new_id"] or entry.id, trigger=Trigger(stems, paths), cues=cues)


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def edited(entry: Entry) -> Entry:
    """The entry after a turn in the user's editor. A faulty file is opened again, so no typing is lost."""
    text = entry_bytes(entry).decode()
    while True:
        text = click.edit(text, extension=".yaml", require_save=False) or text
        try:
            result = replace(parse_entry(text.encode(), f"{entry.id}.yaml"), personal=entry.personal)
            if not (faults := lint(result)):
                return result
            warn(faults[0].message)
        except BadFile as error:
            warn(str(error.problem))
        click.confirm("Edit it again?", default=True, abort=True)


def describe(entry: Entry) -> list[str]:
    """Everything that an agent would be given, so that nothing is accepted unseen."""
    guard = entry.guard
    facts = {
        "text": one_line(entry.text),
        "expects": entry.expect and _in_short(entry.expect),
        "applies": entry.applies,
        "class": entry.redirect_class and f"{entry.redirect_class} (cues: {', '.join(entry.cues) or 'none'})",
        "guard": guard and f"{guard.action} at " + ", ".join(" ".join(part) for part in patterns_of(guard)),
        "branch": entry.branch,
        "personal": entry.personal
        and "only you get it, and nothing is committed; --shared gives it to the team",
        "families": entry.families
        and f"{', '.join(entry.families)}, in place of {entry.sibling_of or 'nothing'}",
        "replaces": entry.replaces,
        "procedure": entry.procedure and f"{len(entry.procedure):,} characters",
        "script": entry.script and f"{len(entry.script):,} characters, which wait for `rematch approve`",
    }
    return [f"  {name:<10}{fact}" for name, fact in facts.items() if fact]


def _in_short(expectation: Expectation) -> str:
    short = shortened(expectation)
    return in_words(short) + (" (shortened; `--json` shows all of it)" if short != expectation else "")


def proposal_fields(proposal: Proposal) -> dict[str, object]:
    entry = proposal.entry
    return {
        "id": entry.id,
        "origin": proposal.origin,
        "note": proposal.note,
        "state": proposal.state,
        "at": proposal.at,
        "text": entry.text,
        "trigger": entry.trigger,
        "class": entry.redirect_class,
        "cues": entry.cues,
        "guard": entry.guard,
        "expect": entry.expect and entry.expect.fields(),
        "branch": entry.branch,
        "families": entry.families,
        "sibling_of": entry.sibling_of,
        "replaces": entry.replaces,
        "revises": proposal.revises,
        "source": entry.source,
        "evidence": entry.evidence,
        "procedure": entry.procedure,
        "script": entry.script,
        "personal": entry.personal,
    }


def admission_fields(admission: Admission) -> dict[str, object]:
    refusal = admission.refusal
    why = {"limit": refusal.limit, "message": refusal.message} if refusal else {}
    return {"outcome": admission.outcome, "id": admission.id, **why}


def on_trial(entry: Entry) -> str:
    return (
        f"{entry.id} is on trial{', for you alone; nothing of it goes into Git' if entry.personal else ''}."
    )


def take(repo: Repository, proposal: Proposal, entry: Entry, no_commit: bool, as_json: bool) -> Admission:
    """Accept a proposal, say what became of it, and commit."""
    admission = inbox.accept(repo, proposal, entry)
    if admission.outcome == "duplicate" and admission.refusal:
        (warn if as_json else say)(f"No entry was made: {admission.refusal.message}.")
    if admission.outcome == "admitted":
        if not as_json:
            say(on_trial(entry))
        if not no_commit:
            report_commits(commit_entry(repo, entry.id), as_json)
    return admission


def refused(proposal: Proposal, admission: Admission) -> RematchError:
    cause = admission.refusal and admission.refusal.message
    if admission.refusal and admission.refusal.limit == "id":
        cause = f"{cause} (`--as ID` renames it)"
    return RematchError(f"{proposal.id} is refused and stays in the inbox: {cause}")
