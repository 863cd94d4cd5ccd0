"""A progress bar on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    """Gives a function that takes how much is done and how much is due; None outside a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    drawn = 0.0

    @cache
    def bar() -> "Progress":
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
        # It has no thread to redraw it, because readers may be forked from this process.
        made = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
        made.add_task(title, total=None)
        return stack.enter_context(made)

    def show(done: int, due: int) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > _REDRAW_SECONDS:
            bar().update(bar().task_ids[0], completed=done, total=due, refresh=True)
            drawn = time.monotonic()

    with ExitStack() as stack:
        yield show
