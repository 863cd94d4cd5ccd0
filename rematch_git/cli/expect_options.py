"""The flags that spell an expectation."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from rematch_git.expectations.flags import amended
from rematch_git.expectations.forms import Expectation

Command = TypeVar("Command", bound=Callable[..., Any])

_PATTERNS = {
    "never": (
        "The agent must never take this step. A STEP is a command, edit:GLOB, read:GLOB or tool:NAME. "
        "Repeatable."
    ),
    "instead": "With --never: the step that the agent should take instead.",
    "must": "The agent must take this step. Say when with --before or --when.",
    "before": "With --must: it must come before this step, or before the `end` of the agent's work.",
    "after": "With --must: it is required only once the agent has taken this step.",
    "when": "With --must, --holds or --without-error: it is required whenever the agent takes this step.",
}
_EXPRESSIONS = {
    "holds": "With --when: the added lines or the command must match this.",
    "without_error": "With --when: the step must not fail with an error that matches this.",
    "adds": "Count an edit only if it adds a line that matches.",
    "unless": "Do not count edits or commands that match.",
}
_FOLDERS = {
    "within": "Check only the steps in this folder. Separate several folders with commas.",
    "outside": "Leave out the steps in this folder.",
}
NAMES = (*_PATTERNS, *_EXPRESSIONS, *_FOLDERS, "passes", "enforce")


def expect_options(command: Command) -> Command:
    options = [
        *(
            click.option(f"--{key}", multiple=True, metavar="STEP", help=text)
            for key, text in _PATTERNS.items()
        ),
        *(
            click.option(f"--{key.replace('_', '-')}", metavar="REGEX", help=text)
            for key, text in _EXPRESSIONS.items()
        ),
        *(click.option(f"--{key}", metavar="FOLDER", help=text) for key, text in _FOLDERS.items()),
        click.option("--passes/--no-passes", default=None, help="With --must: the command has to succeed."),
        click.option(
            "--enforce",
            type=click.Choice(["warn", "block", "off", ""]),
            metavar="warn|block|off",
            help="Warn the agent when it breaks the expectation, or block the call.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def expectation_from(given: Mapping[str, Any], present: Expectation | None = None) -> Expectation | None:
    """`given` holds the values of `expect_options`, which change the expectation that is `present`."""
    flags = {name: given[name] for name in NAMES if given[name] not in (None, ())}
    return amended(present, flags) if flags else present
