"""`rematch export`"""

import click

from rematch_git.base.errors import RematchError
from rematch_git.cli.options import entry_ids, json_option, repository
from rematch_git.cli.output import print_json, say, warn
from rematch_git.hosts.export_targets import Target
from rematch_git.workflows import export as workflow
from rematch_git.workflows.export import Export


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=entry_ids)
@click.option(
    "--to",
    "targets",
    multiple=True,
    type=click.Choice([target.value for target in Target]),
    help="Where to write. By default wherever an export already is, or else AGENTS.md.",
)
@click.option("--all", "on_trial", is_flag=True, help="Export the entries on trial too.")
@click.option("--remove", is_flag=True, help="Take the export out again.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if an export is out of date.")
@json_option
def export(
    ids: tuple[str, ...], targets: tuple[str, ...], on_trial: bool, remove: bool, check: bool, as_json: bool
) -> None:
    """Write the kept entries, and any that you name, where agents find them without rematch.

    In AGENTS.md only a marked block is written. If an agent reads an entry from an export, rematch does not
    give it the entry a second time. Such a session is counted only if the entry has an expectation. The
    files are left for you to commit.

    \b
    Examples:
      rematch export
      rematch export --to omp-rules --to skills
      rematch export --check
    """
    if remove and (ids or on_trial):
        raise click.UsageError("--remove takes out the whole export; give no ID and no --all.")
    results = workflow.export(
        repository(), list(map(Target, targets)), ids, on_trial=on_trial, remove=remove, dry_run=check
    )
    if as_json:
        print_json(results)
    for result in results:
        if not as_json and not (check and result.changed):
            say(_summary(result, remove or check))
    for note in dict.fromkeys(note for result in results for note in result.notes):
        warn(note)
    changed = ", ".join(result.place for result in results if result.changed)
    if changed and check:
        raise RematchError(f"the export in {changed} is out of date; run `rematch export`")
    if changed and not as_json:
        say(f"Review and commit {changed}.")


def _summary(result: Export, expected_empty: bool) -> str:
    dropped = f" Taken out: {', '.join(result.dropped)}." if result.dropped else ""
    if not result.entries:
        hint = (
            ""
            if expected_empty or dropped
            else " By default only kept entries are exported. Name the others, or give --all."
        )
        return f"{result.place} holds no entry.{dropped}{hint}"
    holds = "now holds" if result.changed else "is up to date with"
    readers = f" It is read by {', '.join(result.read_by)}." if result.read_by else ""
    return f"{result.place} {holds} {', '.join(result.entries)}.{dropped}{readers}"
