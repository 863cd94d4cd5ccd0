"""What the hook keeps of a running session: the calls that it let through, and a summary of earlier ones.

The hook notes a call before it runs, so this imports nothing that `json` would not bring.
"""

import json
import os

from rematch_git.store.atomic import write_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER = "trails-1"
_SECONDS_KEPT = 30 * 86_400


class Trail:
    """The hook's notes on one session. If they cannot be written, the hook relies on the transcript alone."""

    def __init__(self, data: str, session: str) -> None:
        self._path = os.path.join(data, _FOLDER, session.encode(errors="replace")[-100:].hex())

    def note(self, call: "dict[str, Any]") -> None:
        """Append a call in one write, since parallel hooks share the file.

        A half-written line does not affect others.
        """
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(f"{self._path}.calls", "ab", buffering=0) as file:
                file.write(f"\n{json.dumps(call)}".encode())
        except OSError:
            return

    def notes(self, start: int) -> tuple[list[bytes], int]:
        """Return the lines from byte `start` on, and the position at which they end."""
        try:
            with open(f"{self._path}.calls", "rb") as file:
                file.seek(start)
                return file.read().split(b"\n"), file.tell()
        except OSError:
            return [], 0

    def summary(self) -> bytes:
        try:
            with open(f"{self._path}.summary", "rb") as file:
                return file.read()
        except OSError:
            return b""

    def save(self, summary: bytes) -> bool:
        try:
            write_whole(f"{self._path}.summary", summary)
        except OSError:
            return False
        return True


def remove_old(data: str, now: float) -> None:
    """Delete old trails. If such a session is resumed later, the hook reads its transcript instead."""
    try:
        files = [(file.path, file.stat().st_mtime) for file in os.scandir(os.path.join(data, _FOLDER))]
        in_use = {os.path.splitext(path)[0] for path, changed in files if now - changed < _SECONDS_KEPT}
        for path, _ in files:
            if os.path.splitext(path)[0] not in in_use:
                os.unlink(path)
    except OSError:
        return
