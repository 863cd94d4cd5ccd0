"""Cache files that show when they are damaged. Hooks import this module."""

import os
import zlib

from rematch_git.store.atomic import write_whole


def write_checked(path: str | os.PathLike[str], body: bytes) -> None:
    write_whole(path, _checksum(body) + b"\n" + body)


def read_checked(path: str | os.PathLike[str]) -> bytes:
    """Empty if the file is missing or damaged."""
    try:
        with open(path, "rb") as file:
            checksum, _, body = file.read().partition(b"\n")
    except OSError:
        return b""
    return body if checksum == _checksum(body) else b""


def _checksum(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(body)
