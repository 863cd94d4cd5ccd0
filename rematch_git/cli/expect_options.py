"""The flags that spell an expectation."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from rematch_git.expectations.flags import amended
from rematch_git.expectations.forms import Expectation

Command = TypeVar("Command", bound=Callable[..., Any])

_PATTERNS = {
    "never": "Expect no such step: a command, or edit:GLOB, read:GLOB or tool:NAME. Repeat it for more.",
    "instead": "With --never: what obeying looks like.",
    "must": "Expect this step, with --before or --when.",
    "before": "With --must: the step by which it is due, or `end`.",
    "after": "With --must: it is due only after this step.",
    "when": "With --must or --holds: the step that calls for it.",
}
_EXPRESSIONS = {
    "holds": "With --when: expect this in the added lines or the command.",
    "adds": "Only such edits as add a line that matches.",
    "unless": "Not such edits or commands as match.",
}
NAMES = (*_PATTERNS, *_EXPRESSIONS, "enforce")


def expect_options(command: Command) -> Command:
    options = [
        *(
            click.option(f"--{key}", multiple=True, metavar="STEP", help=text)
            for key, text in _PATTERNS.items()
        ),
        *(click.option(f"--{key}", metavar="REGEX", help=text) for key, text in _EXPRESSIONS.items()),
        click.option(
            "--enforce",
            type=click.Choice(["warn", "block", "off", ""]),
            metavar="warn|block|off",
            help="Tell the agent when it breaks the expectation, or stop it.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def expectation_from(given: Mapping[str, Any], present: Expectation | None = None) -> Expectation | None:
    """`given` holds the values of `expect_options`, which change the expectation that is `present`."""
    flags = {name: given[name] for name in NAMES if given[name] not in (None, ())}
    return amended(present, flags) if flags else present
