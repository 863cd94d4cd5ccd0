"""`rematch model`"""

from dataclasses import asdict, replace
from typing import Any

import click

from rematch_git.base.errors import RematchError
from rematch_git.base.times import iso
from rematch_git.cli.options import json_option, repository
from rematch_git.cli.output import print_json, print_table, say
from rematch_git.learning.reflection_progress import forgive_failures
from rematch_git.learning.reflection_queue import RECENT
from rematch_git.models.choice import BACKENDS, LONGEST_TIMEOUT, Choice
from rematch_git.models.model_settings import call_log, choose, chosen
from rematch_git.output.numbers import counted
from rematch_git.store import clock
from rematch_git.store.repository import Repository

_OFF = "off"


@click.command("model")
@click.argument("backend", metavar="[BACKEND]", type=click.Choice([*BACKENDS, _OFF]), required=False)
@click.argument("name", required=False)
@click.option("--url", help="The address of an OpenAI-compatible endpoint.")
@click.option(
    "--key-env", "key_variable", metavar="NAME", help="The environment variable that holds its key."
)
@click.option(
    "--timeout",
    type=click.IntRange(1, LONGEST_TIMEOUT),
    metavar="SECONDS",
    help="How long to wait for one call. Default: 120.",
)
@click.option(
    "--daily-calls",
    type=click.IntRange(0),
    metavar="N",
    help="The most calls to make in a UTC day. Default: 30.",
)
@click.option("--check", is_flag=True, help="Make one small call, to see that it works.")
@click.option("--log", "show_log", is_flag=True, help="List the latest calls with their tokens.")
@json_option
def command(backend: str | None, check: bool, show_log: bool, as_json: bool, **settings: Any) -> None:
    """Show or choose the model that finds your corrections and drafts entries in this clone.

    rematch uses no model until you choose one. BACKEND can be an agent, such as claude-code or codex, and
    rematch then uses your login there. It can also be openai, for any OpenAI-compatible endpoint, or off.
    NAME is the model's name.

    \b
    Examples:
      rematch model claude-code haiku --check
      rematch model openai qwen3:8b --url http://localhost:11434/v1
      rematch model --daily-calls 10
      rematch model off
    """
    repo = repository()
    given = {name: value for name, value in settings.items() if value is not None}
    if backend == _OFF and given:
        raise click.UsageError("`rematch model off` takes no name and no settings.")
    if backend or given:
        choose(repo, None if backend == _OFF else _changed(repo, backend, given))
        forgive_failures(repo)
    choice, log = chosen(repo), call_log(repo)
    if check:
        from rematch_git.models.model import Model

        Model(choice or _none_chosen(), log, clock.now).ask("check", {})
    today = log.on(clock.now())
    tokens = sum(call.tokens for call in today)
    if as_json:
        calls = {"calls": log.latest()} if show_log else {}
        print_json(
            {"model": choice and asdict(choice), "today": {"calls": len(today), "tokens": tokens}, **calls}
        )
        return
    if not choice:
        say("No model is chosen, so nothing is sent. Corrections that repeat become `rematch proposals`.")
    else:
        say(f"This clone uses {choice}." + (" It answers." if check else ""))
        say(f"Today: {len(today)} of {counted(choice.daily_calls, 'call')}, {counted(tokens, 'token')}.")
    if choice and backend:
        say(
            f"rematch sends it excerpts from new sessions, from those of the last {RECENT.days} days, and "
            "from older corrections that repeat. It removes the secrets that it recognises first. `rematch "
            "model off` ends that."
        )
    if show_log and (latest := log.latest()[-50:]):
        rows = [(iso(c.at), c.purpose, c.session[:8], c.tokens, round(c.seconds), c.outcome) for c in latest]
        print_table(["at", "purpose", "session", "tokens", "seconds", "outcome"], rows)


def _changed(repo: Repository, backend: str | None, given: dict[str, Any]) -> Choice:
    """The limits outlast a change of back end. A key never follows to another address unless it is named."""
    try:
        present = chosen(repo)
    except RematchError:
        if not backend:
            raise
        present = None
    if backend:
        limits = {"timeout": present.timeout, "daily_calls": present.daily_calls} if present else {}
        given = limits | given
        return Choice(backend, **given)
    given = {"key_variable": None, **given} if "url" in given else given
    return replace(present or _none_chosen(), **given)


def _none_chosen() -> Choice:
    raise RematchError("no model is chosen; choose one first, such as `rematch model claude-code haiku`")
