"""Printing. Whatever passes through here cannot steer the terminal."""

import os
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from rematch_git.core.plain import plain_line, plain_text
from rematch_git.core.problems import Problem

if TYPE_CHECKING:
    from rematch_git.workflows.committing import Committed

_COLOURS = {"kept": "green", "retired": "red", "dormant": "dim", "provisional": "yellow"}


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
    """Numbers stand right. In a narrow terminal the columns in `cut` give way first, then cells wrap."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    body = list(rows)
    console = Console(
        width=None if sys.stdout.isatty() else 100_000, color_system="auto" if coloured() else None
    )
    cells = [[Text(plain_line(str(cell)), _COLOURS.get(str(cell), "")) for cell in row] for row in body]
    widths = [max([len(name), *(row[at].cell_len for row in cells)]) for at, name in enumerate(headings)]
    room = console.width - sum(
        width + 2 for name, width in zip(headings, widths, strict=True) if name not in cut
    )
    shown = [at for at, name in enumerate(headings) if name not in cut or room >= 12 * len(cut)]
    table = Table(box=None, pad_edge=False)
    for at in shown:
        numeric = any(isinstance(row[at], int) for row in body)
        table.add_column(headings[at], justify="right" if numeric else "left", overflow="fold")
        for row in cells if headings[at] in cut else ():
            row[at].truncate(room // len(cut) - 2, overflow="ellipsis")
    for row in cells:
        table.add_row(*(row[at] for at in shown))
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in capture.get().splitlines()))


def report_commits(committed: "Committed", as_json: bool = False) -> None:
    """With JSON on standard output, only what went wrong is told, on standard error."""
    if not as_json:
        say(*(f"[{commit.id[:7]}] {commit.subject}" for commit in committed.commits))
    if committed.obstacle:
        warn(f"not committed, because {committed.obstacle}; it is in effect, and `rematch sync` commits it")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
