"""`rematch edit`"""

import os
import sys
from typing import Any

import click

from rematch_git.base.errors import RematchError
from rematch_git.cli.expect_options import NAMES, expect_options, expectation_from
from rematch_git.cli.lifecycle import conclude
from rematch_git.cli.options import comma_separated, commit_option, entry_argument, json_option, repository
from rematch_git.cli.preview_text import preview_lines
from rematch_git.store.atomic import write_whole
from rematch_git.store.formats.expectations import expectation_fields
from rematch_git.store.repository import Repository
from rematch_git.workflows import lifecycle
from rematch_git.workflows.few_controls import few_controls_warning
from rematch_git.workflows.preview import preview


@click.command()
@entry_argument
@click.option("--text", help="The instruction that the agent gets.")
@expect_options
@click.option(
    "--stems",
    multiple=True,
    metavar="A,B",
    help="Apply it only to tasks that mention two of these words, or the only one.",
)
@click.option(
    "--paths", multiple=True, metavar="GLOB", help="Apply it only to tasks that read or change such files."
)
@click.option(
    "--class", "redirect_class", metavar="NAME", help="A name for the mistake that the entry should prevent."
)
@click.option(
    "--cues",
    multiple=True,
    metavar="A,B",
    help="With --class: words that you use when you correct that mistake.",
)
@click.option(
    "--domain", metavar="NAME", help="The area of the project that it belongs to, such as frontend.forms."
)
@click.option("--replaces", metavar="ID", help="An older entry, which goes out of use once this one is kept.")
@click.option("--reason", help="Why it exists, for reviewers.")
@click.option(
    "--allow",
    multiple=True,
    metavar="secret,home-path",
    help="Accept text that only looks like a secret or a path in a home folder.",
)
@commit_option
@json_option
def edit(entry_id: str, no_commit: bool, as_json: bool, **given: Any) -> None:
    """Change an entry, in your editor or with options. An empty value removes a field.

    If you change what the entry says or when it applies, that makes a new version. Its trial starts again,
    with the counters at zero.

    \b
    Examples:
      rematch edit use-pnpm --enforce block
      rematch edit use-pnpm --stems install,add,package
    """
    repo = repository()
    keys = {"stems": "trigger.stems", "paths": "trigger.paths", "redirect_class": "class"}
    changes: dict[str, object] = {
        keys.get(name, name): (list(comma_separated(value)) if isinstance(value, tuple) else value) or None
        for name, value in given.items()
        if value not in (None, ()) and name not in NAMES
    }
    before = repo.view().library
    old = before.get(entry_id)
    if any(given[name] not in (None, ()) for name in NAMES):
        changes["expect"] = expectation_fields(expectation_from(given, before[entry_id].entry.expect)) or None
    if changes:
        lifecycle.change_entry(repo, entry_id, changes, f"rematch: edit {entry_id}")
    else:
        _in_editor(repo, entry_id)
    trial = repo.view().library[entry_id]
    if old and old.key == trial.key:
        state = "keeps its version and its counters"
    elif before.admission_of(trial.key):
        state = f"is back at the earlier version {trial.entry.version}, which is {trial.status}"
    else:
        state = f"is on trial as the new version {trial.entry.version}"
    past = preview(repo, trial.entry)
    lines = list(preview_lines(trial.entry, past)) if not old or old.key != trial.key else []
    if not old or old.key != trial.key:
        lines += few_controls_warning(repo.view(), [entry_id])
    conclude(repo, entry_id, state, no_commit, as_json, lines, past=past)


def _in_editor(repo: Repository, entry_id: str) -> None:
    """The editor gets a copy, so that a running agent never loads a half-written entry."""
    _, data = lifecycle.entry_file(repo, entry_id)
    if not sys.stdin.isatty() and not any(map(os.environ.get, ("GIT_EDITOR", "VISUAL", "EDITOR"))):
        raise click.UsageError(
            "There is no terminal for an editor. Give the change as options, such as --text."
        )
    draft = repo.data / "drafts" / f"{entry_id}.yaml"
    write_whole(draft, data)
    click.edit(filename=str(draft), editor=repo.settings.editor)
    try:
        lifecycle.rewrite_entry(repo, entry_id, draft.read_bytes(), f"rematch: edit {entry_id}")
    except RematchError as error:
        refused = draft.replace(draft.with_suffix(".refused.yaml"))
        raise RematchError(f"{error} (what you wrote is in {refused})") from None
    draft.unlink()
