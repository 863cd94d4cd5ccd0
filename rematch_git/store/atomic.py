"""Writing a file so that a reader sees all of it or none. Hooks import this module."""

import os
import zlib


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{os.getpid()}.rematch-tmp")
    try:
        with open(draft, "wb") as file:
            file.write(data)
        os.replace(draft, path)
    except OSError as error:
        if os.path.exists(draft):
            os.unlink(draft)
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def write_checked(path: str | os.PathLike[str], body: bytes) -> None:
    """Write a file with a checksum, so that `read_checked` notices if it is damaged."""
    write_whole(path, _checksum(body) + b"\n" + body)


def read_checked(path: str | os.PathLike[str]) -> bytes:
    """Read a file that `write_checked` wrote. Returns no bytes if it is missing or damaged."""
    try:
        with open(path, "rb") as file:
            checksum, _, body = file.read().partition(b"\n")
    except OSError:
        return b""
    return body if checksum == _checksum(body) else b""


def _checksum(body: bytes) -> bytes:
    return b"%08x" % zlib.crc32(body)
