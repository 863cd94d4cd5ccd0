"""The part of `rematch audit` in which the chosen model writes expectations, if the user wants that."""

import sys
from math import ceil
from typing import TYPE_CHECKING

import click

from rematch_git.auditing.results import Audit
from rematch_git.base.errors import RematchError
from rematch_git.cli.output import report_commits, say, warn
from rematch_git.cli.progress import progress_bar
from rematch_git.output.numbers import counted
from rematch_git.store.repository import Repository

if TYPE_CHECKING:
    from rematch_git.expecting.model_loop import ModelLoop

_OFFERED = "offered-model"  # a setting of the clone


def may_ask_unattended(repo: Repository) -> bool:
    """Whether this runs in a script, in a clone whose user has never answered the offer."""
    return not (sys.stdin.isatty() or sys.stdout.isatty() or repo.settings.get(_OFFERED))


def ask_model(repo: Repository, found: Audit, *, commit: bool, quiet: bool) -> None:
    _draft_and_save(_loop(repo, found), commit=commit, quiet=quiet)


def offer_model(repo: Repository, found: Audit, *, commit: bool) -> bool:
    """Offer the model's work, once in each clone. Returns whether the user said yes."""
    in_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if not (in_terminal and found.uncompiled and repo.settings.get("model.backend")):
        return False
    if repo.settings.get(_OFFERED) or not (loop := _loop(repo, found)).rules:
        return False
    from rematch_git.expecting.model_loop import CALLS_PER_RULE, RULES_PER_CALL
    from rematch_git.models.model_settings import chosen

    calls = ceil(len(loop.rules) / RULES_PER_CALL) * CALLS_PER_RULE
    say(
        "",
        f"rematch can ask your model, {chosen(repo)}, to write expectations for "
        f"{counted(len(loop.rules), 'rule')}. That takes up to {calls} calls, within your daily limit.",
        "It would send those rules, the names of your folders and tasks, the commands and tools that agents "
        "use most, and a few commands and added lines from past sessions for each draft. It first removes "
        "the secrets that it recognises.",
        f"It then saves the expectations as tracked rules{', in one commit' if commit else ''}.",
    )
    wanted = click.confirm("Send that now?")
    repo.settings.set(_OFFERED, "true")
    if wanted:
        _draft_and_save(loop, commit=commit, quiet=False)
    else:
        say("Nothing was sent, and rematch will not ask again. `rematch audit --ask-model` does it later.")
    return wanted


def _loop(repo: Repository, found: Audit) -> "ModelLoop":
    from rematch_git.expecting.model_loop import ModelLoop
    from rematch_git.models.model_settings import chosen

    if not (choice := chosen(repo)):
        raise RematchError("no model is chosen; run `rematch model`, or type /rematch in your agent")
    return ModelLoop(repo, choice, {result.rule.id for result in found.results}, examples=True)


def _draft_and_save(loop: "ModelLoop", *, commit: bool, quiet: bool) -> None:
    with progress_bar("Asking the model") as progress:
        why_stopped = loop.run(progress)
    saved = loop.save(commit=commit)
    if saved.committed:
        report_commits(saved.committed, quiet)
    if why_stopped:
        warn(f"{why_stopped} `rematch audit --ask-model` goes on from here.")
    if not quiet:
        tracked = {each.rule for each in saved.rules if each.outcome in ("tracked", "changed")}
        skipped = {each.rule for each in saved.rules if each.outcome == "skipped"} - tracked
        left = len(loop.rules) - len({each.rule for each in saved.rules})
        say(f"Rules with a new expectation: {len(tracked)}. Skipped: {len(skipped)}. Still open: {left}.", "")
