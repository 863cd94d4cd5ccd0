"""A past session's transcript, cut before one of its prompts so that its host can resume there."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Any

from rematch_git.hosts.records import lines, seconds, value_of
from rematch_git.hosts.replaying import Record

# A provider refuses reasoning that no longer fits its signature.
_SIGNED = frozenset({"signature", "thinkingSignature", "encrypted_content"})


def records_in(path: Path) -> list[Record]:
    return [record for record in map(value_of, lines(path)) if isinstance(record, dict)]


def before(records: list[Record], prompt_at: float) -> list[Record]:
    return list(takewhile(lambda record: seconds(record.get("timestamp")) < prompt_at, records))


def reworded(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to each text in a record.

    A text that becomes empty is replaced by ".", as providers refuse those.
    """
    if isinstance(value, str):
        return change(value) or (value and ".")
    if isinstance(value, list):
        return [reworded(item, change) for item in value]
    if isinstance(value, dict) and not _SIGNED & value.keys():
        return {key: reworded(part, change) for key, part in value.items()}
    return value


def heard_in(value: Any) -> str:
    """All the text of a record but the model's own."""
    if isinstance(value, dict):
        return "" if value.get("role") == "assistant" else heard_in(list(value.values()))
    return (
        "\0".join(map(heard_in, value))
        if isinstance(value, list)
        else value
        if isinstance(value, str)
        else ""
    )
