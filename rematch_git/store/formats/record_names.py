"""Whether a sidecar, a decision or a replay's result still says what rematch wrote under its name."""

from rematch_git.base.problems import BadFile
from rematch_git.store.formats.sidecars import is_named_by
from rematch_git.store.replays import REPLAYS


def is_unedited(data: bytes, path: str) -> bool:
    """A name holds the hash of the bytes. A formatter changes those, so the values are written out again."""
    if is_named_by(data, path):
        return True
    if not (again := written_again(data, path)):
        return False
    from rematch_git.store.formats.formatter_header import without_header

    return is_named_by(again, path) or is_named_by(without_header(again), path)


def written_again(data: bytes, path: str) -> bytes | None:
    """The same for files with the same values. None for a sidecar, and for a file that cannot be read."""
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
