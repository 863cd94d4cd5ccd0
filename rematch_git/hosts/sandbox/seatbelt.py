"""The sandbox on macOS: a profile that denies everything, followed by the allowed things."""

import json
import socket
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rematch_git.hosts.sandbox.proxy import proxy_variables
from rematch_git.hosts.sandbox.walls import Walls, Wrapped, outermost
from rematch_git.shipped_files import HOOKS

# The second rule lets a program ask the system's resolver for a name's address.
_OPEN_NETWORK = (
    '(allow network-outbound (remote ip "*:*"))',
    '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
)


@dataclass(frozen=True, slots=True)
class Seatbelt:
    program: str
    name: str = "Seatbelt"

    @contextmanager
    def around(self, argv: Sequence[str], walls: Walls) -> Iterator[Wrapped]:
        rules, variables = _file_rules(walls), {}
        if proxy := walls.proxy:
            listener = socket.create_server(("127.0.0.1", 0))
            port = listener.getsockname()[1]
            proxy.serve(listener)
            variables = proxy_variables(port)
            for each in (port, *(address.port for address in proxy.local)):
                rules.append(f'(allow network-outbound (remote ip "localhost:{each}"))')
        else:
            rules += _OPEN_NETWORK
        yield Wrapped([self.program, "-p", "\n".join(rules), *argv], variables)

    def explain(self, error: str) -> str:
        return f"Seatbelt failed ({error}); it cannot start inside another sandbox, such as an agent's own"


def _file_rules(walls: Walls) -> list[str]:
    """Return the rules for files, of which the last match counts.

    Seatbelt cannot replace a file, so covered ones are hidden.
    """

    def rules(action: str, kind: str, paths: Iterable[Path]) -> list[str]:
        return [f"({action} ({kind} {json.dumps(str(path), ensure_ascii=False)}))" for path in paths]

    return [
        (HOOKS / "replay" / "seatbelt.sb").read_text("utf-8"),
        *rules("allow file-read*", "subpath", outermost([path.resolve() for path in walls.readable])),
        *rules("deny file-read*", "subpath", [*walls.hidden, *walls.covers]),
        *rules("allow file-read* file-write* network-bind network-outbound", "subpath", walls.writable),
        # rematch empties these folders after a run, so they must not become links to somewhere else.
        *rules("deny file-write-unlink", "literal", walls.writable),
    ]
