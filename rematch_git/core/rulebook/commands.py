"""The shell commands that a rule's Markdown holds."""

import re

from rematch_git.core.rulebook.rules import FENCE

_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "fish", "powershell", "pwsh", "cmd", "terminal")
_STARTS_A_COMMAND = re.compile(r"(?:\w+=\S* +)*(?:\./)?[a-z.][\w./+-]*(?: |$)")


def block_lines(block: re.Match[str]) -> list[tuple[str, str]]:
    """Each command line of a `FENCE` match, with the comments above and beside it. None for other code."""
    if block["language"].strip().lower() not in _SHELLS:
        return []
    lines, above = [], ""
    for line in block["code"].replace("\\\n", " ").splitlines():
        command, _, beside = f" {line.strip().removeprefix('$ ')}".partition(" #")
        if command := " ".join(command.split()):
            lines.append((command, f"{above} {beside}".strip()))
        else:
            above = f"{above} {beside}" if beside and not lines[-1:] else beside
    is_shell = block["language"].strip() or all(_STARTS_A_COMMAND.match(command) for command, _ in lines)
    return lines if is_shell else []


def on_one_line(text: str) -> str:
    """Commands and one-line blocks go into backticks. Other code cannot stand on a line, and is left out."""

    def inline(block: re.Match[str]) -> str:
        code = block["code"].strip()
        lines = (
            [code]
            if "\n" not in code
            else [f"{command} # {comment}" if comment else command for command, comment in block_lines(block)]
        )
        return ", ".join(f"`{line}`" for line in lines if line)

    return " ".join(FENCE.sub(inline, text).split())
