"""What a transcript says about skills, commands, subagents and MCP servers."""

import re
from typing import Literal

from msgspec import Struct

ExtensionKind = Literal["skill", "command", "agent", "mcp"]


class SeenExtension(Struct, frozen=True, array_like=True, gc=False):
    """Hosts list commands among the skills, so both have the kind `skill` here."""

    kind: ExtensionKind
    name: str
    size: int = 0  # the bytes with which the host described it to the model; 0 if it did not
    is_called: bool = False  # by the user's slash command, or as a subagent; tool calls show other uses


def server_name(name: str) -> str:
    """An MCP server's name as it stands in the recorded names of its tools, `mcp__SERVER__tool`."""
    return re.sub(r"[^a-z0-9_-]", "_", name.lower())
