"""Keeps the runs of one plan within `--budget`. Each run reports from its own thread."""

from collections.abc import Iterable
from math import inf
from pathlib import Path
from threading import Lock


class Budget:
    """A run is known by its clone, which no other run has at the same time."""

    def __init__(self, tokens: int | None) -> None:
        self._most = tokens or inf
        self._lock = Lock()
        self._running: dict[Path, int] = {}
        self.spent = 0  # by the runs that have ended
        self.has_stopped_a_run = False

    def pays_for(self, estimates: Iterable[int]) -> bool:
        """Whether there is enough for these runs, none of which has ended."""
        return not self.has_stopped_a_run and self.spent + sum(estimates) <= self._most

    def may_go_on(self, clone: Path, tokens: int) -> bool:
        """`tokens` is what the run will have spent after its next reply."""
        with self._lock:
            self._running[clone] = tokens
            fits = self.spent + sum(self._running.values()) <= self._most
            self.has_stopped_a_run |= not fits
            return fits

    def end(self, clone: Path, tokens: int) -> None:
        with self._lock:
            self._running.pop(clone, None)
            self.spent += tokens
