"""Reading JSON records from transcripts, which may be huge, damaged or still being written.

Each reader declares the fields it needs as msgspec structs. Everything else in a line is passed over
without being built, which is where the speed comes from.
"""

import io
import json
from collections.abc import Container, Iterator
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from msgspec import Raw
from msgspec.json import Decoder

from rematch_git.base.errors import RematchError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 2048 * MEGABYTE
MAX_LINE_BYTES = 64 * MEGABYTE
MAX_NOTES = 1000
HEAD_LINES = 200
COMPRESSED = ".zst"
LINE_SUFFIXES = (".jsonl", f".jsonl{COMPRESSED}")

_LAST_MOMENT = 32_503_680_000  # the year 3000; a later time is corrupt, and would break date arithmetic
_MOST_TOKENS = 10**9
_ANYTHING: Decoder[Any] = Decoder()
_TEXT = Decoder(str)

T = TypeVar("T")


def decode(decoder: Decoder[T], data: bytes | str | Raw) -> T | None:
    """The value in `data`, or None when it is not JSON of the decoder's shape."""
    try:
        return decoder.decode(data)
    except (ValueError, RecursionError):
        pass
    try:
        return decoder.decode(_mended(data))
    except (ValueError, RecursionError):
        return None


def _mended(data: bytes | str | Raw) -> str:
    """The same JSON without a byte-order mark, and with U+FFFD for bad bytes and lone surrogates."""
    text = data if isinstance(data, str) else bytes(data).decode("utf-8-sig", "replace")
    return whole_characters(json.dumps(json.loads(text), ensure_ascii=False))


def whole_characters(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def value_of(data: bytes | str | Raw) -> Any:
    return decode(_ANYTHING, data) if data else None


def text_in(data: Raw) -> str:
    """The words in a field that was left undecoded."""
    try:
        return _TEXT.decode(data)
    except (ValueError, RecursionError):
        return text_of(value_of(data))


def lines(path: Path, buffer: int = 128 * 1024) -> Iterator[bytes]:
    with path.open("rb", buffering=buffer) as file:
        yield from _unpacked_lines(file, path) if path.suffix == COMPRESSED else _lines_in(file, path)


def _lines_in(file: BinaryIO, path: Path) -> Iterator[bytes]:
    for line in iter(partial(file.readline, MAX_LINE_BYTES), b""):
        if len(line) == MAX_LINE_BYTES:
            raise RematchError(
                f"{path} has a line longer than the limit of {MAX_LINE_BYTES // MEGABYTE} MB; "
                "remove that line from a copy and give the copy"
            )
        yield line


def _unpacked_lines(file: BinaryIO, path: Path) -> Iterator[bytes]:
    import zstandard

    stream: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    try:
        for line in _lines_in(io.BufferedReader(stream), path):
            if stream.tell() > MAX_FILE_BYTES:
                raise _too_large(path, MAX_FILE_BYTES)
            yield line
    except zstandard.ZstdError as error:
        raise RematchError(f"{path} cannot be unpacked ({error}); leave this session out") from error


def check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise _too_large(path, limit)


def _too_large(path: Path, limit: int) -> RematchError:
    return RematchError(f"{path} is larger than the limit of {limit // MEGABYTE} MB; leave this session out")


def head(path: Path) -> Iterator[dict[str, Any]]:
    """The JSON objects among a file's first lines, read only as far as the caller goes."""
    for line in islice(lines(path, buffer=16 * 1024), HEAD_LINES):
        record = value_of(line) if line.lstrip(b"\xef\xbb\xbf \t").startswith(b"{") else None
        if isinstance(record, dict):
            yield record


class Notes:
    """A note for each record that could not be used. `number` is that of the record being read."""

    def __init__(self, unit: str) -> None:
        self.number = 0
        self._unit = unit
        self._notes: list[str] = []
        self._unlisted = 0

    def note_unfamiliar(self) -> None:
        self._note("a field has an unexpected type")

    def note_unknown(self, kind: str) -> None:
        self._note(f"unknown record type {kind[:40]!r}")

    def _note(self, cause: str) -> None:
        if len(self._notes) < MAX_NOTES:
            self._notes.append(f"{self._unit} {self.number}: {cause}")
        else:
            self._unlisted += 1

    @property
    def skipped(self) -> tuple[str, ...]:
        return (*self._notes, f"and {self._unlisted} more") if self._unlisted else tuple(self._notes)


class Records(Notes):
    """One JSON Lines file."""

    def __init__(self, path: Path) -> None:
        super().__init__("line")
        check_size(path, MAX_FILE_BYTES)
        self._path = path

    def each(self, decoder: Decoder[T], bookkeeping: Container[str] = ()) -> Iterator[T]:
        """Every record of the decoder's shape. Those of a `bookkeeping` type may have any shape."""
        for line in lines(self._path):
            self.number += 1
            try:
                yield decoder.decode(line)
            except (ValueError, RecursionError):
                record = decode(decoder, line)
                if record is not None:
                    yield record
                elif line.strip():
                    self._note_unreadable(line, bookkeeping)

    def _note_unreadable(self, line: bytes, bookkeeping: Container[str]) -> None:
        record = value_of(line)
        if not isinstance(record, dict):
            damage = "not valid JSON" if line.rstrip(b", \r\n").endswith(b"}") else "cut off"
            self._note(damage if line.lstrip().startswith(b"{") else "not a JSON object")
        elif text_of(record.get("type")) not in bookkeeping:
            self.note_unfamiliar()


def seconds(time: object) -> float:
    """Seconds since the epoch for an ISO time or a count of milliseconds; 0 for anything else."""
    try:
        if isinstance(time, str):
            moment = datetime.fromisoformat(time).timestamp()
        else:
            moment = time / 1000 if isinstance(time, int | float) else 0.0
    except (ValueError, OverflowError, OSError):
        return 0.0
    return moment if 0 < moment < _LAST_MOMENT else 0.0


def token_sum(*counts: float | None) -> int:
    total = sum(filter(None, counts))
    return int(total) if 0 < total < _MOST_TOKENS else 0


def text_of(content: object) -> str:
    """The words in a message's content, which is a string or a list of strings and text blocks."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = [block.get("text") if isinstance(block, dict) else block for block in content]
    return "\n".join([text for text in texts if isinstance(text, str)])
