"""Writes a small transcript as omp would, for the demo and for tests."""

import json
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from rematch_git.base.times import iso


class Sample:
    """A conversation, one step a second."""

    def __init__(self, session_id: str, cwd: Path, start: datetime, model: str = "claude-sonnet-4-5") -> None:
        self.id, self._start, self._model = session_id, start, model
        header = {"type": "session", "version": 3, "id": session_id, "timestamp": iso(start), "cwd": str(cwd)}
        self._records: list[dict[str, object]] = [{"type": "title", "v": 1, "title": ""}, header]

    def inject(self, text: str) -> Self:
        return self._add(type="custom_message", customType="rematch", content=text, display=False)

    def say(self, text: str) -> Self:
        return self._message(role="user", content=[{"type": "text", "text": text}], attribution="user")

    def reply(self, text: str = "Done.") -> Self:
        return self._assistant([{"type": "text", "text": text}], stopReason="stop")

    def call(self, tool: str, error: str | None = None, **arguments: str) -> Self:
        name = f"call-{len(self._records)}"
        self._assistant(
            [{"type": "toolCall", "id": name, "name": tool, "arguments": arguments}], stopReason="toolUse"
        )
        content = [{"type": "text", "text": error or "ok"}]
        return self._message(
            role="toolResult", toolCallId=name, toolName=tool, content=content, isError=bool(error)
        )

    def interrupt(self) -> Self:
        return self._assistant([], stopReason="aborted", errorMessage="Interrupted by user")

    def save(self, path: Path) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in self._records), encoding="ascii")
        return path

    def _assistant(self, content: list[dict[str, object]], **more: object) -> Self:
        usage = {"input": 900, "output": 100, "cacheRead": 0, "cacheWrite": 0, "totalTokens": 1000}
        return self._message(role="assistant", content=content, model=self._model, usage=usage, **more)

    def _message(self, **message: object) -> Self:
        return self._add(type="message", message=message)

    def _add(self, **record: object) -> Self:
        step = len(self._records) - 2
        place = {"id": f"{step:08x}", "parentId": f"{step - 1:08x}" if step else None}
        self._records.append({**record, **place, "timestamp": iso(self._start + timedelta(seconds=step))})
        return self
