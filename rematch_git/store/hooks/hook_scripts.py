"""The one line that rematch puts into a Git hook, and how it gets into a script that is not ours."""

import re
import shlex
from pathlib import Path

from rematch_git.shipped_files import HOOKS

SHEBANG = b"#!/bin/sh\n"
_OUR_LINE = re.compile(rb"^.*/rematch/git-hook.* # rematch: .*\n?", re.MULTILINE)
_SHELL = re.compile(rb"#!.*\b(sh|ash|bash|dash|ksh|zsh)\b.*\n")
_FINAL_EXIT = re.compile(rb"^(exit|exec)\b.*\s*(^#.*\s*)*\Z", re.MULTILINE)


def template(name: str, **values: str) -> bytes:
    text = (HOOKS / "git" / name).read_text(encoding="utf-8")
    for key, value in values.items():
        text = text.replace(f"@{key.upper()}@", value)
    return text.encode(errors="surrogateescape")


def content_of(hook: Path) -> bytes:
    return hook.read_bytes() if hook.is_file() else b""


def calls_rematch(script: bytes) -> bool:
    return bool(_OUR_LINE.search(script))


def is_shell(script: bytes) -> bool:
    return bool(_SHELL.match(script))


def without_line(script: bytes) -> bytes:
    return _OUR_LINE.sub(b"", script)


def with_last_line(script: bytes, event: str) -> bytes:
    """For a file that people read, where rematch belongs after their linters."""
    script = without_line(script) or SHEBANG
    newline = b"\r\n" if b"\r\n" in script else b"\n"
    script += b"" if script.endswith(b"\n") else newline
    place = final.start() if (final := _FINAL_EXIT.search(script)) else len(script)
    return script[:place] + template("last-line", event=event).rstrip() + newline + script[place:]


def with_first_line(script: bytes, event: str) -> bytes:
    """For any other script. The line starts the script again, so no `exec` or `exit` in it can skip us."""
    shebang, _, rest = without_line(script).partition(b"\n")
    if not rest:
        return with_last_line(script, event)
    return shebang + b"\n" + template("first-line", event=event) + rest


def moved_path(hook: Path) -> Path:
    """The same name at the same depth, because hooks find their way by `$0` and by relative links."""
    return hook.parent.with_name(hook.parent.name + ".before-rematch") / hook.name


def stand_in(hook: Path, event: str) -> bytes:
    moved = moved_path(hook)
    return with_last_line(template("stand-in", moved=shlex.quote(f"{moved.parent.name}/{moved.name}")), event)


def is_stand_in(script: bytes) -> bool:
    return b".before-rematch/" in script and calls_rematch(script)
