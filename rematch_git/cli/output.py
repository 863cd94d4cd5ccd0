"""Printing. Whatever passes through here cannot steer the terminal."""

import os
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from rematch_git.base.plain import plain_line, plain_text
from rematch_git.base.problems import Problem

if TYPE_CHECKING:
    from rematch_git.output.blocks import Tone
    from rematch_git.workflows.committing import Committed

_TONES: dict[str, "Tone"] = {"kept": "good", "retired": "bad", "dormant": "quiet", "provisional": "warning"}


def coloured() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def say(*lines: str) -> None:
    for line in lines:
        click.echo(plain_text(line))


def warn(line: str) -> None:
    click.echo(f"rematch: {plain_line(line)}", err=True)


def warn_of(problems: Iterable[Problem]) -> None:
    for problem in problems:
        warn(str(problem))


def print_json(value: object) -> None:
    """Dataclasses, enums and times are welcome."""
    import json

    click.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], cut: Collection[str] = ()) -> None:
    """Columns of numbers are aligned right, and statuses are coloured. See `Table` for `cut`."""
    from rematch_git.output.blocks import Cell, Document, Table
    from rematch_git.output.terminal import print_document

    body = list(rows)
    align = "".join(
        ">" if any(isinstance(row[at], int) for row in body) else "<" for at in range(len(headings))
    )
    cells = [[Cell(str(value), tone=_TONES.get(str(value), "")) for value in row] for row in body]
    print_document(Document("", [Table(headings, cells, align, cut)]))


def report_commits(committed: "Committed", as_json: bool = False) -> None:
    """With JSON on standard output, only what went wrong is told, on standard error."""
    if not as_json:
        say(*(f"[{commit.id[:7]}] {commit.subject}" for commit in committed.commits))
    if committed.obstacle:
        warn(
            f"not committed, because {committed.obstacle}; the change is already in effect, and `rematch "
            "sync` can commit it later"
        )
