"""Has the chosen model word the lesson for a repeated mistake. Its expectation stays as code drafted it."""

import re
from dataclasses import replace

from rematch_git.base.errors import RematchError
from rematch_git.base.words import words
from rematch_git.entries.entry import Entry, one_line
from rematch_git.entries.lint import MODEL_SOURCE, lint
from rematch_git.learning.past import Past
from rematch_git.mistakes.known_errors import known_errors
from rematch_git.models.model import Model
from rematch_git.models.model_settings import call_log, chosen
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.proposals import inbox
from rematch_git.workflows.proposals.proposal import MISTAKE, Proposal


def reword(repo: Repository, proposal: Proposal) -> None:
    """Make one call, and keep its text in the proposal, which the user still has to accept."""
    if not (choice := chosen(repo)):
        raise RematchError("no model is chosen; see `rematch model`, or word it with `accept --text`")
    mistakes = Past(repo).mistakes if proposal.origin == MISTAKE else []
    if not (mistake := next((each for each in mistakes if (each.id,) == proposal.topic), None)):
        raise RematchError(f"{proposal.id} is not a mistake that `rematch audit --all` shows")
    data = {
        "command": mistake.command,
        "error": mistake.error,
        "worked_next": mistake.next,
        "draft": mistake.lesson.text,
    }
    reply = Model(choice, call_log(repo), clock.now).ask("reword", data, mistake.session, package=__package__)
    entry = replace(proposal.entry, text=one_line(reply["text"]), source=MODEL_SOURCE)
    if fault := _fault(entry, mistake.lesson.text):
        raise RematchError(f"the draft stays as it was, because the model's {fault}")
    inbox.amend(repo, proposal, entry)


def _fault(entry: Entry, draft: str) -> str | None:
    if not words(entry.text):
        return "text has no words"
    if faults := lint(entry):
        return faults[0].cause
    if bypasses := _bypasses(entry.text) - _bypasses(draft):
        return f"text has `{min(bypasses)}`, which may be a way round a guard"
    return None


def _bypasses(text: str) -> set[str]:
    return {word for word in re.findall(r"[\w-]+", text) if known_errors().bypassing.match(word)}
