"""Detects edits to a sidecar, a decision or a replay's result, by the hash in the file's name."""

from rematch_git.base.problems import BadFile
from rematch_git.store.formats.sidecars import is_named_by
from rematch_git.store.location import REPLAYS


def is_unedited(data: bytes, path: str) -> bool:
    """Whether the file matches the hash in its name. Changes that only a formatter made do not count."""
    if is_named_by(data, path):
        return True
    if not (again := written_again(data, path)):
        return False
    from rematch_git.store.formats.formatter_header import without_header

    return is_named_by(again, path) or is_named_by(without_header(again), path)


def written_again(data: bytes, path: str) -> bytes | None:
    """Parse the file and write it as rematch would. Returns None for a sidecar, or if it cannot be read."""
    if not path.endswith(".yaml"):
        return None
    from rematch_git.store.formats.decision_files import decision_bytes, parse_decision
    from rematch_git.store.formats.replay_files import parse_result, result_bytes

    try:
        if path.startswith(f"{REPLAYS}/"):
            return result_bytes(parse_result(data, path))
        return decision_bytes(parse_decision(data, path))
    except BadFile:
        return None
