"""The fields of Codex's rollout lines that rematch reads."""

from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

BOOKKEEPING = frozenset({"inter_agent_communication", "inter_agent_communication_metadata", "world_state"})
UNUSED_RESPONSE_ITEMS = frozenset(
    {
        "additional_tools",
        "agent_message",
        "compaction",
        "compaction_summary",
        "context_compaction",
        "ghost_snapshot",
        "image_generation_call",
        "other",
        "reasoning",
        "tool_search_call",
        "tool_search_output",
        "web_search_call",
    }
)


class Usage(Struct, gc=False):
    input_tokens: float | None = 0  # the cached ones included
    output_tokens: float | None = 0


class TokenCount(Struct, gc=False):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class Labels(Struct, gc=False):
    content_item_kinds: list[str] | None = None


class ParsedCommand(Struct, gc=False):
    type: str = ""
    path: str | None = None


class Item(Struct, gc=False):
    """Something that the interface showed: a command that ended, a patch, a subagent."""

    type: str = ""
    id: str = ""
    status: Any = None
    command: Any = None
    cwd: Any = None
    source: Any = None
    process_id: Any = None
    exit_code: int | None = None
    parsed_cmd: list[ParsedCommand] | None = None
    aggregated_output: Raw = Raw()
    changes: Any = None
    stderr: Raw = Raw()
    tool: Any = None
    error: Raw = Raw()
    result: Raw = Raw()
    agent_thread_id: str | None = None
    receiver_thread_ids: list[str] | None = None


class Payload(Struct, gc=False):
    """The fields of every kind of payload. A field whose type differs between kinds is left undecoded."""

    type: str = ""
    role: str | None = None
    content: Raw = Raw()
    labels: Labels | None = field(default=None, name="internal_chat_message_metadata_passthrough")
    message: Raw = Raw()
    name: str | None = None
    call_id: str | None = None
    arguments: Any = None
    input: Any = None
    action: Any = None
    output: Raw = Raw()
    result: Raw = Raw()
    item: Item | None = None
    model: str | None = None
    turn_id: Any = None
    reason: Any = None
    usage: Usage | None = None
    info: TokenCount | None = None


class Line(Struct, gc=False):
    type: str
    timestamp: Any = None
    ordinal: int | None = None
    payload: Payload | None = None


LINE = Decoder(Line)
BARE_ITEM = Decoder(Payload)
