"""Sidecar files: JSON Lines, named by their content, in a folder for each branch."""

import codecs
import re
from collections.abc import Iterable

import msgspec

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import Problem
from rematch_git.base.times import day
from rematch_git.entries.entry import WINDOWS_DEVICE
from rematch_git.entries.rows import NEWEST_FORMAT, Row, decode_row
from rematch_git.store.location import COUNTERS


class _AnyFormat(msgspec.Struct):
    format: int


def sidecar_of(branch: str, lines: Iterable[bytes]) -> tuple[str, bytes]:
    """The path and content of the sidecar that holds these rows."""
    dated = sorted((decode_row(line).at, line) for line in set(lines))
    body = b"".join(line + b"\n" for _, line in dated)
    return f"{COUNTERS}/{folder_of(branch)}/{day(dated[-1][0])}-{short_hash(body, 12)}.jsonl", body


def folder_of(branch: str) -> str:
    """Return the folder for a branch's sidecars.

    A name that is unsafe on some file system is simplified and hashed.
    """
    parts = branch.split("/")
    portable = all(re.fullmatch(r"[a-z0-9_]([\w.-]*[\w-])?", part, re.ASCII) for part in parts)
    reserved = any(WINDOWS_DEVICE.fullmatch(part) for part in parts)
    if portable and branch == branch.lower() and len(branch) <= 80 and not reserved:
        return branch
    likeness = "-".join(re.findall("[a-z0-9]+", branch.lower()))[:40] or "branch"
    return f"{likeness}+{short_hash(branch, 8)}"


def is_named_by(data: bytes, path: str) -> bool:
    """Whether the content of a sidecar or a decision matches the hash in its name."""
    digest = short_hash(data.replace(b"\r\n", b"\n"), 12 if path.endswith(".jsonl") else 6)
    return path.rpartition(".")[0].endswith(f"-{digest}")


def is_lfs_pointer(data: bytes) -> bool:
    return data.startswith(b"version https://git-lfs.github.com/spec/")


def parse_sidecar(data: bytes, path: str) -> tuple[list[Row], list[Problem]]:
    if is_lfs_pointer(data):
        remedy = "run `rematch sync` in a clone where `git lfs fetch` works, or else `git rm` it"
        return [], [Problem.of(path, 1, f"is a Git LFS pointer, so its rows do not count; {remedy}")]
    rows, problems = [], []
    for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        try:
            if line.strip():
                rows.append(decode_row(line))
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            problems.append(Problem.of(path, number, _cause(line, error)))
            if len(problems) == 10:
                break
    return rows, problems


def _cause(line: bytes, error: Exception) -> str:
    try:
        found = msgspec.json.decode(line, type=_AnyFormat).format
    except (ValueError, msgspec.DecodeError, RecursionError):
        found = NEWEST_FORMAT
    if found > NEWEST_FORMAT:
        return f"has format {found}, from a newer rematch; upgrade rematch"
    return f"is not a valid row ({error}); restore the file from Git"
