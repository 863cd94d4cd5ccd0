"""The fields of Claude Code's transcript rows that rematch reads."""

from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

BOOKKEEPING = frozenset(
    {
        "agent-color",
        "agent-name",
        "agent-setting",
        "ai-title",
        "api-request",
        "api-request-blob",
        "api-request-route",
        "api-request-shape",
        "atis-latch",
        "attribution-snapshot",
        "bridge-session",
        "call-started",
        "content-replacement",
        "cost-state",
        "custom-title",
        "declined-call",
        "file-history-delta",
        "file-history-snapshot",
        "last-prompt",
        "mode",
        "permission-mode",
        "pr-link",
        "progress",
        "queue-operation",
        "relocated",
        "saved_hook_context",
        "summary",
        "tag",
        "task-summary",
        "tools-used",
        "worktree-state",
    }
)


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None
    tool_use_id: str = ""
    is_error: bool | None = None
    content: Raw = Raw()


class Usage(Struct, gc=False):
    input_tokens: float | None = 0
    output_tokens: float | None = 0
    cache_read_input_tokens: float | None = 0
    cache_creation_input_tokens: float | None = 0


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] = ""
    usage: Usage | None = None

    @property
    def blocks(self) -> list[Block]:
        return [Block("text", self.content)] if isinstance(self.content, str) else self.content


class Origin(Struct, gc=False):
    kind: str = "human"


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    content: Raw = Raw()
    files: Raw = Raw()
    hook_event: str | None = None
    tool_use_id: str | None = field(default=None, name="toolUseID")
    stdout: Raw = Raw()
    prompt: Any = None
    command_mode: str | None = None
    origin: Origin | None = None
    is_meta: bool | None = None
    added_lines: Any = None
    added_blocks: Any = None


class PermissionDecision(Struct, gc=False):
    decision: str | None = None
    source: str | None = None


class Row(Struct, rename="camel", gc=False):
    type: str
    subtype: str | None = None
    uuid: str | None = None
    timestamp: Any = None
    session_id: str | None = None
    request_session_id: str | None = None
    forked_from: Any = None
    agent_id: str | None = None
    is_sidechain: bool | None = None
    cwd: str | None = None
    relocated_cwd: str | None = None
    git_branch: str | None = None
    version: Any = None
    message: Message | None = None
    attachment: Attachment | None = None
    origin: Origin | None = None
    row_source: str | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    denial: str | None = field(default=None, name="toolDenialKind")
    tool_call_ended: str | None = None
    permission_decision: PermissionDecision | None = None
    user_feedback: str | None = None
    holds_persons_words: bool | None = None
    parent_uuid: str | None = None
    tool_use_result: Raw = Raw()
    data: Raw = Raw()


class Progress(Struct, rename="camel", gc=False):
    """The `data` of a progress row. That of a subagent repeats one of its rows."""

    type: str = ""
    agent_id: str = ""
    message: Row | None = None


class Hunk(Struct, gc=False):
    lines: list[str] = []


class EditResult(Struct, rename="camel", gc=False):
    structured_patch: list[Hunk] = []


ROW, PROGRESS, EDIT_RESULT = Decoder(Row), Decoder(Progress), Decoder(EditResult)
