"""Read and rewrite a user's settings files without losing anything in them."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from rematch_git.base.errors import RematchError


def folder_from(variable: str, default: Path) -> Path:
    """The folder that an environment variable names, or the default when it is unset or empty."""
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else default


def read_text(path: Path) -> str:
    """The file's text; empty when there is no such file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        raise RematchError(f"{path} is not UTF-8 text: save it as UTF-8 and try again.") from error
    except OSError as error:
        raise RematchError(f"Cannot read {path} ({error.strerror}): fix that and try again.") from error


def read_json(path: Path, *, lenient: bool = False) -> dict[str, Any]:
    """The file's JSON object; empty when the file is missing or blank.

    With `lenient`, it may have `//` comments and trailing commas.
    """
    try:
        settings = json_in(read_text(path), lenient=lenient)
    except json.JSONDecodeError as error:
        raise RematchError(
            f"{path}:{error.lineno} is not valid JSON ({error.msg}): fix it and try again."
        ) from error
    if not isinstance(settings, dict):
        raise RematchError(f"{path} does not hold a JSON object: fix it and try again.")
    return settings


def json_in(text: str, *, lenient: bool) -> Any:
    for extra in (r"//[^\n]*", r",(?=\s*[}\]])") if lenient else ():
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{extra}', r"\1", text)
    return json.loads(text.rstrip() or "{}")


def write_json(path: Path, settings: dict[str, Any]) -> None:
    """Write settings with the indentation that the file already has."""
    indented = re.search(r"^[ \t]+(?=\S)", read_text(path), re.MULTILINE)
    write_text(path, json.dumps(settings, indent=indented[0] if indented else 2, ensure_ascii=False) + "\n")


def write_text(path: Path, text: str) -> None:
    """Replace the file in one step. A symbolic link stays a link; the mode and line endings stay too."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        newline = "\n"
        # Settings may hold keys, so the draft gets the mode before it gets the text.
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
            newline = "\r\n" if b"\r\n" in target.read_bytes() else "\n"
        # Half a surrogate pair, which JSON can spell, goes back as the escape that it came from.
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline=newline)
        draft.replace(target)
    except OSError as error:
        if draft.exists():
            draft.unlink()
        raise RematchError(f"Cannot write {path} ({error.strerror}): fix that and try again.") from error


def remove(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise RematchError(f"Cannot remove {path} ({error.strerror}): delete it yourself.") from error
