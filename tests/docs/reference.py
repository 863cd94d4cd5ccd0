"""Writes docs/commands.md from the commands' own help."""

from pathlib import Path

import click

from rematch_git.cli.main import SECTIONS, rematch

PAGE = Path(__file__).parents[2] / "docs/commands.md"
_OPENING = """\
# Commands

<!-- Written by `make docs` from each command's help. -->

Every command takes `-C DIR`, before or after its name, and then runs as if it were started there.
The exit code is 0 when it is done, 1 when it is refused or a check fails, and 2 for wrong usage.
`REMATCH_NOW` sets the clock to an ISO time, and `NO_COLOR` turns colour off.
"""


def reference():
    top = click.Context(rematch, info_name="rematch", terminal_width=100, **rematch.context_settings)
    parts = [_OPENING]
    for title, section in SECTIONS.items():
        parts.append(f"## {title}\n")
        for name, _, _ in section:
            parts += _described(rematch.get_command(top, name), name, top)
    return "\n".join(parts)


def _described(command, name, parent):
    context = click.Context(command, parent, name)
    common = ("  -C DIR", "  --help", "  -h, --help")
    lines = [line for line in command.get_help(context).splitlines() if not line.startswith(common)]
    text = "\n".join(lines).removesuffix("Options:").rstrip()
    yield f"### {context.command_path}\n\n```\n{text}\n```\n"
    for inner_name, inner in getattr(command, "commands", {}).items():
        yield from _described(inner, inner_name, context)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
