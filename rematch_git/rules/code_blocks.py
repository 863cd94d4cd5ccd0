"""The code in a rule's Markdown: fenced blocks, spans in backticks, and the shell commands among them."""

import re

FENCE = re.compile(r"^(?P<mark>`{3,}|~{3,})(?P<language>.*)\n(?P<code>(?:.*\n)*?)(?P=mark)$", re.MULTILINE)
CODE_SPAN = re.compile(r"`([^`\n]+)`")
_SHELLS = ("", "bash", "sh", "shell", "zsh", "console", "fish", "powershell", "pwsh", "cmd", "terminal")
_STARTS_A_COMMAND = re.compile(r"(?:\w+=\S* +)*(?:\./)?[a-z.][\w./+-]*(?: |$)")


def prose_of(text: str) -> str:
    """The text without its code blocks."""
    return FENCE.sub("", text).strip()


def block_lines(block: re.Match[str]) -> list[tuple[str, str]]:
    """Each command of a `FENCE` match, with the comments above and beside it. Empty if it is not shell."""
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
    """Put a rule on one line. Commands and one-line blocks go into backticks; other code is left out."""

    def inline(block: re.Match[str]) -> str:
        code = block["code"].strip()
        lines = (
            [code]
            if "\n" not in code
            else [f"{command} # {comment}" if comment else command for command, comment in block_lines(block)]
        )
        return ", ".join(f"`{line}`" for line in lines if line)

    return " ".join(FENCE.sub(inline, text).split())
