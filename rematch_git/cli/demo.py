"""`rematch demo`"""

import shlex
import tempfile
from pathlib import Path

import click

from rematch_git.cli.ls import print_entries
from rematch_git.cli.options import json_option
from rematch_git.cli.output import print_json, say
from rematch_git.output.terminal import print_document
from rematch_git.reviewing import diff_sections
from rematch_git.reviewing.diff import diff
from rematch_git.setup.demo import BRANCH, play
from rematch_git.store import revisions
from rematch_git.store.repository import Repository
from rematch_git.workflows.listing import listing


@click.command()
@click.argument("folder", required=False, metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path))
@json_option
def demo(folder: Path | None, as_json: bool) -> None:
    """Watch rematch judge five weeks of made-up sessions, in a scratch repository.

    It needs no agent, model or network, and changes nothing outside DIR, by default a new temporary folder.

    \b
    Example:
      rematch demo /tmp/shop
    """
    folder = (folder or Path(tempfile.mkdtemp(prefix="rematch-demo-"))).absolute()
    for day, (first, *rest) in play(folder):
        if not as_json:
            say(f"day {day:>2}  {first}", *(f"        {line}" for line in rest))
    repo = Repository.open(folder)
    if as_json:
        print_json({"path": str(folder), "entries": listing(repo.view())})
        return
    say("", "$ rematch ls --rev main")
    print_entries(listing(repo.at("main")), [])
    say("", "$ git log --oneline", revisions.one_line_log(repo.git))
    say("", f"$ rematch diff main {BRANCH}")
    print_document(diff_sections.document_of(diff(repo, "main", BRANCH)))
    say("", f"Look around: rematch -C {shlex.quote(str(folder))} why lint-first")
