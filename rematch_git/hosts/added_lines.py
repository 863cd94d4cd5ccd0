"""The lines that an editing call adds to each of its files. Lines that were there before are not added."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rematch_git.hosts.calls import PATCH_KEYS, PATCH_PATH, named_paths, new_text, shell_command

_Fact = TypeVar("_Fact")
_OLD_KEYS = ("old_string", "oldString", "oldText", "old_text", "old_str")
_PATCH_HEADER = r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)"
_FILE_HEADER = r"... (?:[ab]?/|\S+\.\w+$)"


def changes_by(arguments: object) -> tuple[dict[str, str], dict[str, str]]:
    """The added and the removed lines, by path as the call spells it; under "" where it names none."""
    added: dict[str, list[str]] = {}
    removed: dict[str, list[str]] = {}
    for path, old, new in _parts(arguments, ""):
        gained, lost = changed_lines(old, new)
        added.setdefault(path, []).extend(gained)
        removed.setdefault(path, []).extend(lost)
    return _joined(added), _joined(removed)


def creations_by(arguments: object) -> dict[str, bool]:
    """Whether the call makes a new file, by path as in `changes_by`. A whole file's text does not show it."""
    given = arguments if isinstance(arguments, dict) else {"command": arguments}
    edits = given.get("edits")
    first = edits[0] if isinstance(edits, list) and edits else given
    if isinstance(first, dict) and any(first.get(key) for key in _OLD_KEYS):
        return {"": False}
    patches = (shell_command(given.get(key) or given.get("cmd")) for key in PATCH_KEYS)
    headers = (found for patch in patches for found in re.findall(_PATCH_HEADER, patch))
    return {path.strip(): verb == "Add" for verb, path in headers}


def _joined(by_path: dict[str, list[str]]) -> dict[str, str]:
    return {path: "\n".join(lines) for path, lines in by_path.items() if path or lines}


def added_to(path: str, added: dict[str, str]) -> str:
    return said_of(path, added) or ""


def said_of(path: str, by_path: dict[str, _Fact]) -> _Fact | None:
    """For a path that may be spelled more fully than in the call."""
    if path in by_path:
        return by_path[path]
    names = [name for name in by_path if not name or path.endswith("/" + name.removeprefix("./"))]
    return by_path[max(names, key=len)] if names else None


def changes_in_diff(lines: Iterable[str]) -> tuple[list[str], list[str]]:
    """The added and the removed lines."""
    return changed_lines(*_sides(lines))


def _sides(lines: Iterable[str]) -> tuple[list[str], list[str]]:
    old, new = [], []
    for line in lines:
        sign = line[:1]
        if sign == " " or (line[:4] in ("+++ ", "--- ") and re.match(_FILE_HEADER, line)):
            continue
        if sign == "+":
            new.append(line[1:])
        elif sign == "-":
            old.append(line[1:])
    return old, new


def changed_lines(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """The added and the removed lines. A line that only moved is neither.

    Of equal lines, those at either end are taken for the ones that stayed.
    """
    start, end, shorter = 0, 0, min(len(old), len(new))
    while start < shorter and old[start] == new[start]:
        start += 1
    while end < shorter - start and old[-1 - end] == new[-1 - end]:
        end += 1
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if not old or set(old).isdisjoint(new):
        return new, old
    return _without(new, old), _without(old, new)


def _without(lines: list[str], others: list[str]) -> list[str]:
    left, kept = Counter(others), []
    for line in lines:
        if left.get(line):
            left[line] -= 1
        else:
            kept.append(line)
    return kept


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _parts(arguments: object, path: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each file that the call names, with old and new lines."""
    if isinstance(arguments, str):
        arguments = {"command": arguments}
    if not isinstance(arguments, dict):
        return
    path = next(iter(named_paths(arguments)), path)
    old = next((text for key in _OLD_KEYS if isinstance(text := arguments.get(key), str)), "")
    if (new := new_text(arguments)) or old:
        yield path, lines_of(old), lines_of(new)
        return
    edits = arguments.get("edits")
    for edit in edits if isinstance(edits, list) else ():
        yield from _parts(edit, path)
    for key in (*PATCH_KEYS, "cmd", "diff"):
        if patch := shell_command(arguments.get(key)):
            yield from _patch_parts(patch, path)


def _patch_parts(patch: str, path: str) -> Iterator[tuple[str, list[str], list[str]]]:
    start = 0
    for header in re.finditer(PATCH_PATH, patch):
        if header.start() > start:
            yield path, *_sides(lines_of(patch[start : header.start()]))
        path, start = "".join(filter(None, header.groups())).strip().strip('"'), header.end()
    yield path, *_sides(lines_of(patch[start:]))
