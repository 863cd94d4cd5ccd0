"""What a transcript shows of the files that an agent edited and read. A replay restores them from it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PastEdit:
    """A past edit to one file. With neither `text` nor `swaps`, the file was deleted."""

    at: float
    path: str
    text: str | None = None  # all that it then holds
    swaps: tuple[tuple[str, str], ...] = ()  # each old text, and what takes its place
    everywhere: bool = False  # and not only where it first stands


@dataclass(frozen=True, slots=True)
class PastRead:
    """The lines of a file that the agent saw when it read the file."""

    at: float
    path: str
    lines: tuple[str, ...]
