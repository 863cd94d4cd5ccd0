"""The log of model calls, which also keeps the daily cap. It holds no prompt and no reply."""

import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock

from rematch_git.base.errors import RematchError
from rematch_git.base.masking import masked
from rematch_git.base.times import day


class CapReached(RematchError):
    """The daily cap on model calls is used up, so no call was made."""


class LoggedCall(msgspec.Struct, frozen=True):
    format: Literal[1]
    id: str
    at: datetime
    purpose: str
    model: str
    session: str
    tokens: int = 0
    seconds: float = 0.0
    outcome: str = "unfinished"  # "ok", or what went wrong


class CallLog:
    """A file for each UTC day. A call is written when it starts and again when it ends."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def start(self, purpose: str, model: str, session: str, now: datetime, cap: int) -> LoggedCall:
        """Log the start of a call, or raise if the day's cap is reached.

        The lock keeps parallel workers within the cap.
        """
        with self._lock():
            if len(self.on(now)) >= cap:
                raise CapReached(
                    f"the {cap} model calls of this UTC day are used; see `rematch model --daily-calls N`"
                )
            call = LoggedCall(1, uuid.uuid4().hex[:12], now, purpose, model, session)
            self._append(call)
        return call

    def finish(self, call: LoggedCall, tokens: int, seconds: float, outcome: str) -> None:
        with self._lock():
            self._append(
                msgspec.structs.replace(
                    call, tokens=tokens, seconds=round(seconds, 1), outcome=masked(outcome)
                )
            )

    def on(self, moment: datetime) -> list[LoggedCall]:
        return _read(self._folder / f"{day(moment)}.jsonl")

    def latest(self, days: int = 30) -> list[LoggedCall]:
        """The calls of the last days that had any, oldest first."""
        return [call for path in sorted(self._folder.glob("*.jsonl"))[-days:] for call in _read(path)]

    def _lock(self) -> FileLock:
        self._folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self._folder / "lock")

    def _append(self, call: LoggedCall) -> None:
        with (self._folder / f"{day(call.at)}.jsonl").open("ab") as file:
            # The newline goes first, so a line that was cut off cannot swallow the next.
            file.write(b"\n" + msgspec.json.encode(call))


def _read(path: Path) -> list[LoggedCall]:
    calls = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            call = msgspec.json.decode(line, type=LoggedCall)
            calls[call.id] = call
    return list(calls.values())
