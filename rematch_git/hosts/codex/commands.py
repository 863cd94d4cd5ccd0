"""What Codex's shell commands and scripts do. It has no tool for reading: it runs `cat` or `sed`."""

import re
from urllib.parse import unquote

from rematch_git.hosts.records import value_of
from rematch_git.sessions.shell import commands_in

_READERS = ("cat", "nl", "head", "tail", "sed")
_NO_FILE = re.compile(r"[-+]|\d+$|.*[*$`]")
_SCRIPT_CALL = re.compile(
    r"""tools\.(?:(apply_patch)\(\s*+|exec_command\(\s*+\{[^{}]{0,300}?\bcmd["']?\s*+:\s*+)"""
    r"""(?:("(?:[^"\\]++|\\.)*+")|'((?:[^'\\]++|\\.)*+)'|`((?:[^`\\]++|\\.)*+)`)""",
    re.DOTALL,
)


def files_shown(command: str, folder: object) -> tuple[str, ...]:
    """The files that a command prints. Newer rollouts list them, and older ones leave it to this."""
    files: list[str] = []
    for each in (commands_in(command) or ()) if any(name in command for name in _READERS) else ():
        program, arguments = each.program, each.words[1:]
        if program == "sed":
            arguments = arguments[2:] if arguments[:1] == ("-n",) else ()
        words = [word for word in arguments if word and not _NO_FILE.match(word)]
        if program == "cd" and words:
            folder = within(folder, words[0])
        elif program in _READERS and not each.redirected and each.joint != "|":
            files += [within(folder, word) for word in words]
    return tuple(files)


def within(folder: object, path: str) -> str:
    if not (folder and isinstance(folder, str)) or path.startswith(("/", "~")) or path[1:2] == ":":
        return path
    if folder.startswith("file://"):
        folder = unquote(folder.removeprefix("file:///" if folder[9:10] == ":" else "file://"))
    return f"{folder}/{path}"


def first_call_in(script: str) -> tuple[str, str] | None:
    """The tool and argument of a script's first command or patch. Nothing else names one that never ran."""
    found = _SCRIPT_CALL.search(script)
    if not found:
        return None
    argument = value_of(found[2]) if found[2] else found[3] or found[4]
    return found[1] or "exec_command", argument or ""
