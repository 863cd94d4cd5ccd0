"""`.rematch/history/<date>-<hash>.rows`: what past sessions showed about the tracked rules.

A file is JSON Lines. It is not called `.jsonl`, because many projects ignore such files or put them in LFS.
"""

import codecs
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Final, Literal, NamedTuple, get_args

import msgspec

from rematch_git.base.hashes import short_hash
from rematch_git.base.problems import BadFile, Problem
from rematch_git.base.times import day, from_epoch
from rematch_git.expectations.outcomes import Outcome, Seen
from rematch_git.store.formats.sidecars import is_lfs_pointer
from rematch_git.store.location import HISTORY

FORMAT: Final = 1
SUFFIX = ".rows"
NAME = r"^[A-Za-z0-9][A-Za-z0-9_.:@+-]{0,79}$"  # of a host or a model
_RESTORE = "restore it from Git or remove it, since only `rematch audit --share` writes such files"

# The verdict on the whole session. After a colon comes that on the part with the rule, if it differs.
OutcomeName = Literal[
    "no-occasion",
    "no-occasion:untold",
    "no-occasion:outside",
    "followed",
    "followed:no-occasion",
    "followed:untold",
    "followed:outside",
    "broken",
    "broken:followed",
    "broken:no-occasion",
    "broken:untold",
    "broken:outside",
]
_OUTCOMES = {name: Outcome(name.split(":")[0], name.split(":")[-1]) for name in get_args(OutcomeName)}
_NAMES = {outcome: name for name, outcome in _OUTCOMES.items()}

Hash = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{8,16}$")]
Name = Annotated[str, msgspec.Meta(pattern=NAME)]
Moment = Annotated[datetime, msgspec.Meta(tz=True)]
Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class _Line(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class Head(_Line, frozen=True, tag="head"):
    """The first line. Each session in the file has an outcome for each of its checks."""

    format: Literal[1]
    at: Moment
    checks: tuple[Hash, ...]


class CheckFacts(_Line, frozen=True, tag="check"):
    """What a clone without transcripts, or without Git's history, cannot find out about a check."""

    check: Hash
    entry: Hash
    wording: Hash
    worded: Moment
    asked: Moment
    means_added: Moment | None = None
    first_obeyed: Moment | None = None
    came_close: bool = False
    globs_match: bool = False
    may_be_older: bool = False


class SessionLine(_Line, frozen=True, tag="session"):
    """One session. Its outcome is the usual one for each check whose index is not among the others."""

    session: Hash
    host: Name
    start: Moment
    model: Name
    end: Moment
    events: Count
    usual: OutcomeName
    others: dict[OutcomeName, tuple[Count, ...]] = {}  # msgspec copies it


Line = Head | CheckFacts | SessionLine
_decode = msgspec.json.Decoder(Line).decode


class SharedSession(NamedTuple):
    seen: Seen
    checks: frozenset[str]
    usual: Outcome
    others: dict[str, Outcome]  # by check


@dataclass(frozen=True, slots=True)
class HistoryFile:
    at: datetime
    facts: list[CheckFacts]
    sessions: list[SharedSession]


class _AnyFormat(msgspec.Struct):
    format: int


def history_lines(
    at: datetime,
    checks: Sequence[str],
    facts: Sequence[CheckFacts],
    sessions: Mapping[Seen, Sequence[Outcome]],
) -> tuple[bytes, list[bytes]]:
    """The first line, and the others. Each session has its outcomes in the order of `checks`."""
    lines = [*facts, *(_session_line(seen, outcomes) for seen, outcomes in sessions.items())]
    return msgspec.json.encode(Head(FORMAT, at, tuple(checks))), [*map(msgspec.json.encode, lines)]


def _session_line(seen: Seen, outcomes: Sequence[Outcome]) -> SessionLine:
    [(usual, _)], others = Counter(outcomes).most_common(1), defaultdict(list)
    for index, outcome in enumerate(outcomes):
        if outcome != usual:
            others[_NAMES[outcome]].append(index)
    start, end = from_epoch(seen.start), from_epoch(seen.end)
    listed = {name: tuple(indexes) for name, indexes in others.items()}
    return SessionLine(seen.session, seen.host, start, seen.model, end, seen.events, _NAMES[usual], listed)


def history_path(at: datetime, body: bytes) -> str:
    return f"{HISTORY}/{day(at)}-{short_hash(body, 12)}{SUFFIX}"


class EditedFile(BadFile):
    """The file is valid, but it is not the one that rematch wrote."""


def parse_history(data: bytes, path: str) -> HistoryFile:
    """Raises `BadFile` at the first fault, so that no part of a damaged file counts."""
    if is_lfs_pointer(data):
        raise BadFile(Problem(path, 1, "is a Git LFS pointer", f"keep {HISTORY} out of LFS, and share again"))
    lines = data.removeprefix(codecs.BOM_UTF8).rstrip().splitlines()
    head = _parsed(lines[0] if lines else b"", path, 1)
    if not isinstance(head, Head):
        raise BadFile(Problem(path, 1, "does not begin with its head", _RESTORE))
    found, checks = HistoryFile(head.at, [], []), frozenset(head.checks)
    for number, text in enumerate(lines[1:], 2):
        line = _parsed(text, path, number)
        if isinstance(line, SessionLine):
            try:
                others = {head.checks[at]: _OUTCOMES[name] for name, own in line.others.items() for at in own}
            except IndexError:
                raise BadFile(Problem(path, number, "names a check that its head lacks", _RESTORE)) from None
            start, end = line.start.timestamp(), line.end.timestamp()
            seen = Seen(line.session, line.host, line.model, start, end, line.events)
            found.sessions.append(SharedSession(seen, checks, _OUTCOMES[line.usual], others))
        elif isinstance(line, CheckFacts):
            found.facts.append(line)
        else:
            raise BadFile(Problem(path, number, "has a second head", _RESTORE))
    digest = short_hash(b"\n".join(lines) + b"\n", 12)
    if not path.endswith(f"-{digest}{SUFFIX}"):
        cause = "was edited or written by hand, so it does not match the hash in its name"
        raise EditedFile(Problem(path, 1, cause, _RESTORE))
    return found


def _parsed(text: bytes, path: str, number: int) -> Line:
    try:
        line: Line = _decode(text)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        if (stated := _format_of(text)) > FORMAT:
            cause, remedy = f"has format {stated}, from a newer rematch", "upgrade rematch"
        else:
            cause, remedy = f"is not a valid line of shared history ({error})", _RESTORE
        raise BadFile(Problem(path, number, cause, remedy)) from None
    return line


def _format_of(text: bytes) -> int:
    try:
        return msgspec.json.decode(text, type=_AnyFormat).format
    except (ValueError, msgspec.DecodeError, RecursionError):
        return FORMAT
