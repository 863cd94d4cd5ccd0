"""Keeping Git from taking one sidecar for a renamed other.

Git compares files in pieces of 64 bytes, and rows are much alike. Once a revert has removed a sidecar,
a merge would pair it with a newer one and report a conflict. So each file is spaced in its own way.
"""

import hashlib
import re
from collections.abc import Iterable

_TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*"|[,:]')


def respaced(lines: Iterable[bytes]) -> list[bytes]:
    """The same JSON values, with a space or none after each comma and colon, as their hash dictates."""
    ordered = sorted(set(lines))
    whole = b"".join(ordered)
    coins = iter(hashlib.shake_128(whole).digest(whole.count(b",") + whole.count(b":")))

    def space(token: re.Match[bytes]) -> bytes:
        return token[0] + b" " * (next(coins) % 2) if len(token[0]) == 1 else token[0]

    return [_TOKEN.sub(space, line) for line in ordered]
