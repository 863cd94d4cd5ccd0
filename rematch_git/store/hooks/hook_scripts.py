"""Adds rematch's one line to a Git hook script that may be the user's, and removes it again."""

import re
from pathlib import Path

from rematch_git.shipped_files import HOOKS

SHEBANG = b"#!/bin/sh\n"
_OUR_LINE = re.compile(rb"^.*/rematch/git-hook.* # rematch: .*\n?", re.MULTILINE)
_SHELL = re.compile(rb"#!.*\b(sh|ash|bash|dash|ksh|zsh)\b.*\n")
_FINAL_EXIT = re.compile(rb"^exit( +(0|\$\?))? *\r?$\s*(^#.*\s*)*\Z", re.MULTILINE)
# Matches anything that could end a script successfully before our line, including sourcing another file.
_WAY_OUT = re.compile(
    rb"^(?![ \t]*#).*?"
    rb"(\bexit\b(?! +[1-9])|\b(exec|return|source|eval)\b|(^|[;&|{]|\b(then|else|do))[ \t]*\. )",
    re.MULTILINE,
)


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


def may_skip_line(script: bytes) -> bool:
    """Whether the script can succeed without reaching our line."""
    line = _OUR_LINE.search(script)
    return bool(line and _WAY_OUT.search(script[: line.start()]))


def with_last_line(script: bytes, event: str) -> bytes:
    """Add our line at the end of a script that people read and edit, so that it runs after their linters."""
    script = without_line(script) or SHEBANG
    script += b"" if script.endswith(b"\n") else _newline(script)
    place = final.start() if (final := _FINAL_EXIT.search(script)) else len(script)
    return script[:place] + template("last-line", event=event).rstrip() + _newline(script) + script[place:]


def with_first_line(script: bytes, event: str, shell: str = "") -> bytes:
    """Add our line at the top of a script.

    It reruns the script as a child, so `exec` or `exit` cannot skip rematch.
    """
    script = without_line(script)
    place = len(script.partition(b"\n")[0]) + 1 if script.startswith(b"#!") else 0
    if not script[place:]:
        return with_last_line(script, event)
    line = template("first-line", event=event, shell=shell).rstrip()
    return script[:place] + line + _newline(script) + script[place:]


def _newline(script: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in script else b"\n"
