"""The skills, subagents and MCP servers that Claude Code listed for the model, and those that were called."""

import re
from collections import defaultdict
from typing import Any

from rematch_git.hosts.claude_code.rows import Attachment
from rematch_git.hosts.records import text_of, value_of
from rematch_git.sessions.extensions import ExtensionKind, SeenExtension, server_name

_ITEM = re.compile(r"^- ([\w.:@/-]+?)(?:: |$)", re.MULTILINE)
_COMMAND = re.compile(r"<command-name>/?([\w.:@/-]+)</command-name>")


class Listings:
    def __init__(self) -> None:
        # A listing is repeated after a compaction, so each text is counted once.
        self._texts: dict[tuple[ExtensionKind, str], set[str]] = defaultdict(set)
        self._called: set[tuple[ExtensionKind, str]] = set()

    def attachment(self, attachment: Attachment) -> None:
        if attachment.type == "skill_listing":
            text = text_of(value_of(attachment.content))
            items = list(_ITEM.finditer(text))
            for item, end in zip(items, [*(each.start() for each in items[1:]), len(text)], strict=False):
                self._texts["skill", item[1]] = {text[item.start() : end]}
        elif attachment.type == "agent_listing_delta":
            for line in _strings(attachment.added_lines):
                if found := _ITEM.match(line):
                    self._texts["agent", found[1]] = {line}
        elif attachment.type == "mcp_instructions_delta":
            for block in _strings(attachment.added_blocks):
                self._texts["mcp", server_name(block.partition("\n")[0].removeprefix("## "))].add(block)
        elif attachment.type == "deferred_tools_delta":
            for line in _strings(attachment.added_lines):
                if line.startswith("mcp__"):
                    self._texts["mcp", server_name(line.split("__")[1])].add(line)

    def call(self, tool: str, arguments: Any) -> None:
        match tool, arguments:
            case "Task" | "Agent", {"subagent_type": str(name)}:
                self._called.add(("agent", name))
            case "SlashCommand", {"command": str(line)}:
                self._called.add(("skill", line.lstrip("/").partition(" ")[0]))

    def typed(self, text: str) -> None:
        if text.startswith("<command-message>") and (found := _COMMAND.search(text)):
            self._called.add(("skill", found[1]))

    def seen(self) -> tuple[SeenExtension, ...]:
        sizes = {key: len("\n".join(texts).encode(errors="replace")) for key, texts in self._texts.items()}
        keys = sorted(key for key in {*sizes, *self._called} if key[1].isprintable())
        return tuple(SeenExtension(*key, sizes.get(key, 0), key in self._called) for key in keys)


def _strings(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
