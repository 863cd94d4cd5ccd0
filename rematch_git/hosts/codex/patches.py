"""Codex's patches and diffs as changes that can be made again."""

import re
from collections.abc import Iterator

from rematch_git.hosts.past_files import PastEdit

_FILE = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n")


def changes_in(at: float, patch: str) -> Iterator[PastEdit]:
    """Yield the edits in a patch, skipping any file that it moves."""
    _, *parts = _FILE.split(patch.partition("*** End Patch")[0])
    for verb, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if verb == "Add":
            yield PastEdit(at, path, "".join(f"{line[1:]}\n" for line in body.splitlines()))
        elif verb == "Delete":
            yield PastEdit(at, path)
        elif not body.startswith("*** Move to:"):
            yield PastEdit(at, path, swaps=swaps_in(body))


def swaps_in(diff: str) -> tuple[tuple[str, str], ...]:
    """Each hunk's old and new text."""
    hunks = [hunk.removesuffix("\n").split("\n") for hunk in re.split(r"(?m)^@@.*\n", diff) if hunk]
    return tuple((_side(hunk, "-"), _side(hunk, "+")) for hunk in hunks)


def _side(hunk: list[str], sign: str) -> str:
    return "\n".join(line[1:] for line in hunk if line[:1] in (sign, " ", ""))
