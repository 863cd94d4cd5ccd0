"""What a sandbox is asked to allow, and what every kind of sandbox can do."""

import socket
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from rematch_git.hosts.sandbox.proxy import Proxy


@dataclass(frozen=True)
class Walls:
    """What a sandboxed program may use. It can use nothing else. Every path is absolute."""

    readable: Sequence[Path]
    writable: Sequence[Path] = ()
    hidden: Sequence[Path] = ()  # files and folders inside readable ones that stay out of reach
    covers: Mapping[Path, Path] = field(default_factory=dict)  # files, and what is read in place of each
    proxy: Proxy | None = None  # the only way to the network; None leaves the network open


@dataclass(frozen=True)
class Wrapped:
    """How to start a program inside a sandbox."""

    argv: Sequence[str]
    variables: Mapping[str, str] = field(default_factory=dict)
    inherited: Sequence[socket.socket] = ()


class Sandbox(Protocol):
    @property
    def name(self) -> str: ...

    def around(self, argv: Sequence[str], walls: Walls) -> AbstractContextManager[Wrapped]:
        """Start the program, and wait for it to end, inside this context."""

    def explain(self, error: str) -> str:
        """Why the sandbox does not start on this machine, and the remedy, given what it printed."""


def outermost(paths: Sequence[Path]) -> list[Path]:
    """Those of the paths that are not inside another."""
    given = set(paths)
    return sorted(path for path in given if given.isdisjoint(path.parents))
