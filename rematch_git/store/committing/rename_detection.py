"""Keeping Git from taking one of rematch's files for a renamed other.

Git compares files in pieces of 64 bytes, and rows are much alike. Once a revert has removed a sidecar,
a merge would pair it with a newer one and report a conflict. So each file is spaced in its own way.
"""

import hashlib
import re
from collections.abc import Iterable

_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|[,:]')
_FILLER = b"# Filler, so that Git does not take this file for a reverted decision renamed:\n# "


def respaced(lines: Iterable[bytes]) -> list[bytes]:
    """Put a space, or none, after each comma and colon of the JSON lines. Their hash decides where."""
    ordered = sorted(set(lines))
    whole = b"".join(ordered)
    coins = iter(hashlib.shake_128(whole).digest(whole.count(b",") + whole.count(b":")))

    def space(token: re.Match[bytes]) -> bytes:
        return token[0] + b" " * (next(coins) % 2) if len(token[0]) == 1 else token[0]

    return [_TOKEN.sub(space, line) for line in ordered]


def padded(decision: bytes) -> bytes:
    """Add a filler comment that makes up over half of the file, so that the decision itself
    stays readable.
    """
    if _FILLER in decision:
        return decision
    start = decision + _FILLER
    return start + hashlib.shake_128(decision).hexdigest(len(start) * 2 // 3).encode() + b"\n"
