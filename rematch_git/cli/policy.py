"""`rematch policy`"""

import click
import msgspec

from rematch_git.cli.options import commit_option, json_option, repository
from rematch_git.cli.output import print_json, report_commits, say, warn_of
from rematch_git.store.formats.policy_file import setting_named
from rematch_git.store.location import POLICY
from rematch_git.workflows.committing import Committed, commit_changes
from rematch_git.workflows.lifecycle import is_uncommitted
from rematch_git.workflows.policy import change_policy, settings_of

_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def policy(context: click.Context, as_json: bool) -> None:
    """Show or change the repository's policy.

    \b
    Examples:
      rematch policy
      rematch policy set rule compare
      rematch policy caps set kept_general 8
    """
    if not context.invoked_subcommand:
        _show("", as_json)


@policy.command("show")
@json_option
def show_policy(as_json: bool) -> None:
    """Show every setting, defaults included."""
    _show("", as_json)


@policy.command("set", context_settings=_NEGATIVE_NUMBERS)
@click.argument("key")
@click.argument("value")
@commit_option
@json_option
def set_setting(key: str, value: str, no_commit: bool, as_json: bool) -> None:
    """Change one setting, and commit the policy."""
    _set(key, value, no_commit, as_json)


@policy.group(invoke_without_command=True)
@json_option
@click.pass_context
def caps(context: click.Context, as_json: bool) -> None:
    """Show or change the limits on how many entries can be added, on trial or kept."""
    if not context.invoked_subcommand:
        _show("caps", as_json)


@caps.command("set", context_settings=_NEGATIVE_NUMBERS)
@click.argument("key")
@click.argument("number", metavar="N")
@commit_option
@json_option
def set_cap(key: str, number: str, no_commit: bool, as_json: bool) -> None:
    """Change one of those limits, and commit the policy."""
    _set(f"caps.{key.removeprefix('caps.')}", number, no_commit, as_json)


def _show(section: str, as_json: bool) -> None:
    view = repository().view()
    warn_of(view.policy_problems)
    if as_json:
        print_json(msgspec.to_builtins(view.policy)[section] if section else view.policy)
    else:
        say(
            *(f"{key}: {value}" for key, value in settings_of(view.policy).items() if key.startswith(section))
        )


def _set(key: str, value: str, no_commit: bool, as_json: bool) -> None:
    repo, name = repository(), setting_named(key)
    change_policy(repo, name, value)
    committed = Committed() if no_commit else commit_changes(repo, [POLICY])
    now = settings_of(repo.view().policy).get(name)
    if as_json:
        print_json({"key": name, "value": now, "commits": committed.commits})
    else:
        say(f"{name} is not set." if now is None else f"{name}: {now}")
    report_commits(committed, as_json)
    if not (no_commit or as_json or committed.obstacle) and is_uncommitted(repo, POLICY):
        say(f"{POLICY} holds uncommitted work of yours, so committing it is left to you.")
