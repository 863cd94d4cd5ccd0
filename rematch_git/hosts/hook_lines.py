"""A hook's command as each shell takes it. `words` is the whole command, which ends in `hook HOST`."""

import base64
import re
import shlex
from collections.abc import Sequence

# Every release's POSIX line has this form, which tells it from a hook of the user's.
_POSIX = re.compile(r"REMATCH_HOST_PID=\S+ (?P<command>.+) hook [a-z-]+", re.DOTALL)
_BARE_ON_WINDOWS = re.compile(r"[\w/][\w.:\\/~-]*|-[A-Za-z]")
# PowerShell takes the typographic single quotes for plain ones.
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")


def posix(words: Sequence[str]) -> str:
    """Return the hook's line for a POSIX shell.

    It always succeeds, because hosts refuse the call if a hook fails.
    """
    return f"REMATCH_HOST_PID=$PPID {shlex.join(words)} 2>/dev/null || true"


def command_in(line: object) -> list[str] | None:
    """Return the command in a hook's line, without `hook HOST`.

    None means not rematch's, and empty means damaged.
    """
    found = _POSIX.search(str(line))
    try:
        return shlex.split(found["command"]) if found else None
    except ValueError:
        return []


def powershell(words: Sequence[str]) -> str:
    quoted = " ".join("'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'" for word in words)
    return f"try {{ & {quoted} 2>$null }} catch {{}}; exit 0"


def powershell_or_cmd(words: Sequence[str]) -> str:
    """Return a line that works in both shells.

    They quote differently, so a command that needs quotes is encoded.
    """
    if all(map(_BARE_ON_WINDOWS.fullmatch, words)):
        return " ".join(words)
    encoded = base64.b64encode(powershell(words).encode("utf-16-le", "surrogatepass")).decode()
    return f"powershell -NoProfile -NonInteractive -EncodedCommand {encoded}"
