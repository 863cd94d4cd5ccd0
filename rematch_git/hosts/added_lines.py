"""The lines that an editing call adds to each of its files. Lines that were there before are not added."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rematch_git.hosts.calls import PATCH_KEYS, PATCH_PATH, named_paths, new_text, shell_command

_OLD_KEYS = ("old_string", "oldString", "oldText", "old_text", "old_str")


def added_by(arguments: object) -> dict[str, str]:
    """By path as the call spells it; under "" where it names none."""
    return _by_path((path, new_lines(old, new)) for path, old, new in _parts(arguments, ""))


def removed_by(arguments: object) -> dict[str, str]:
    """Like `added_by`, the lines that the call names as removed."""
    return _by_path((path, new_lines(new, old)) for path, old, new in _parts(arguments, ""))


def _by_path(parts: Iterable[tuple[str, list[str]]]) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for path, lines in parts:
        found.setdefault(path, []).extend(lines)
    return {path: "\n".join(lines) for path, lines in found.items() if path or lines}


def added_to(path: str, added: dict[str, str]) -> str:
    """For a path that may be spelled more fully than in the call."""
    if path in added:
        return added[path]
    names = [name for name in added if not name or path.endswith("/" + name.removeprefix("./"))]
    return added[max(names, key=len)] if names else ""


def added_in_diff(lines: Iterable[str]) -> list[str]:
    return new_lines(*_sides(lines))


def removed_in_diff(lines: Iterable[str]) -> str:
    old, new = _sides(lines)
    return "\n".join(new_lines(new, old))


def _sides(lines: Iterable[str]) -> tuple[list[str], list[str]]:
    old, new = [], []
    for line in lines:
        if line.startswith("+") and not re.match(r"\+\+\+ (?:[ab]?/|\S+\.\w+$)", line):
            new.append(line[1:])
        elif line.startswith("-") and not re.match(r"--- (?:[ab]?/|\S+\.\w+$)", line):
            old.append(line[1:])
    return old, new


def new_lines(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """A line that only moved is not new. Of equal lines, those at either end are taken for the old ones."""
    start = end = 0
    while start < min(len(old), len(new)) and old[start] == new[start]:
        start += 1
    while end < min(len(old), len(new)) - start and old[-1 - end] == new[-1 - end]:
        end += 1
    left, added = Counter(old[start : len(old) - end]), []
    for line in new[start : len(new) - end]:
        if left.get(line):
            left[line] -= 1
        else:
            added.append(line)
    return added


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
