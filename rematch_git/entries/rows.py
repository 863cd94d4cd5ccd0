"""The rows of a sidecar file, and how one session's rows combine into what that session showed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Final, Literal

import msgspec

from rematch_git.base.hashes import short_hash
from rematch_git.entries.counters import Flag
from rematch_git.entries.decision import trial_key
from rematch_git.sessions.session import LabelSource

FORMAT: Final = 1  # `line_of` writes a newer format only if the row has keys that need it
NEWEST_FORMAT: Final = 2
UNNAMED = "a local branch"  # replaces a private branch name; no real name has a space
PERSONAL = "only this clone"  # the branch of a row about personal entries, which stays in the journal
Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class EntryResult(msgspec.Struct, frozen=True, omit_defaults=True):
    """What one session showed about one version and round of an entry."""

    entry: str
    version: str
    round: Count = 1
    loaded: bool = False
    hit: bool = False
    recurrence: tuple[Count, ...] = ()  # the inputs that redirected the agent in the entry's class
    harm: tuple[Literal["cluster", "interrupt"], ...] = ()
    withheld: bool = False
    exported: bool = False
    motivating: bool = False
    guarded: Count = 0
    opened: bool = False
    broken: Count = 0  # how many of its expectation's occasions
    occasions: Count = 0
    since: Count = 0  # if earlier inputs were marked, the first input after the entry was loaded

    @property
    def trial(self) -> str:
        return trial_key(self.entry, self.version, self.round)


class _Row(msgspec.Struct, frozen=True, omit_defaults=True, dict=True, tag_field="kind"):
    format: Literal[1, 2]
    session: str
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    branch: str


class SessionRow(_Row, frozen=True, tag="session"):
    host: str
    family: str
    events: Count
    inputs: Count
    turns: Count
    tokens: Count
    labels: LabelSource
    marks: Count = 0  # how many mark rows the predicates took into account
    errors: tuple[str, ...] = ()
    results: tuple[EntryResult, ...] = ()
    model: str = ""  # its name, without provider and date

    @property
    def rank(self) -> tuple[int, bool, int]:
        return self.events, self.labels == "model", self.marks


class MarkRow(_Row, frozen=True, tag="mark"):
    """The user says that an input is a redirect, or denies it."""

    input: Count
    redirect: bool
    serial: Count  # its number among the session's marks; the last mark on an input counts
    entries: tuple[str, ...] | None = None  # None when its class is unknown, so it counts for all

    def bears_on(self, result: EntryResult) -> bool:
        """Whether the mark is a recurrence of this entry.

        A mark without a class counts only against entries that matched and have no expectation to judge by.
        """
        if self.input < result.since:
            return False
        if self.entries is None:
            return self.redirect and result.hit and not result.occasions
        return self.redirect and result.entry in self.entries


class DisableRow(_Row, frozen=True, tag="disable"):
    entry: str
    version: str
    round: Count = 1


class EvidenceRow(_Row, frozen=True, tag="evidence"):
    """Records that somebody proposed a near-duplicate of the entry."""

    entry: str
    input: Count | None = None


Row = SessionRow | MarkRow | DisableRow | EvidenceRow
_decode = msgspec.json.Decoder(Row).decode

# Never add to these lists. A new field above needs a default, and a row that uses it is written as format 2.
_FIRST_KEYS = {"kind", "format", "session", "at", "branch"}
_FORMAT_1 = {
    SessionRow: _FIRST_KEYS
    | {"host", "family", "events", "inputs", "turns", "tokens", "labels", "marks", "errors", "results"},
    MarkRow: _FIRST_KEYS | {"input", "redirect", "serial", "entries"},
    DisableRow: _FIRST_KEYS | {"entry", "version", "round"},
    EvidenceRow: _FIRST_KEYS | {"entry", "input"},
    EntryResult: {"entry", "version", "round", "loaded", "hit", "recurrence", "harm"}
    | {"withheld", "exported", "motivating", "guarded", "opened"},
}


def decode_row(line: bytes) -> Row:
    """Decode a row, and remember its line.

    Its hash then stays the same even if the classes above gain fields.
    """
    row: Row = _decode(line)
    vars(row)["line"] = line
    return row


def line_of(row: Row) -> bytes:
    """Return the row as compact JSON, without the extra spaces that a sidecar file adds."""
    if stored := vars(row).get("line"):
        return msgspec.json.format(bytes(stored), indent=-1)
    fields = msgspec.to_builtins(row)
    old = fields.keys() <= _FORMAT_1[type(row)] and all(
        result.keys() <= _FORMAT_1[EntryResult] for result in fields.get("results", ())
    )
    return msgspec.json.encode(fields | {"format": FORMAT if old else NEWEST_FORMAT})


def ref_of(row: Row) -> str:
    """Return the reference by which a decision lists this row."""
    return f"{row.session}-{short_hash(line_of(row), 8)}"


def session_of(ref: str) -> str:
    return ref.rpartition("-")[0]


@dataclass(frozen=True, slots=True)
class Observation:
    """A counted session: its most complete row, with the user's marks and disables applied."""

    row: SessionRow
    flags: Mapping[str, int]  # by trial
    amendments: tuple[MarkRow | DisableRow, ...]
    personal: tuple[EntryResult, ...] = ()  # those of personal entries, which `row` never has

    @property
    def results(self) -> tuple[EntryResult, ...]:
        return *self.row.results, *self.personal

    @property
    def refs(self) -> list[str]:
        return [ref_of(self.row), *sorted(map(ref_of, self.amendments))]


def standing_marks(rows: Iterable[Row]) -> dict[int, MarkRow]:
    marks = [row for row in rows if isinstance(row, MarkRow)]
    return {mark.input: mark for mark in sorted(marks, key=lambda mark: (mark.serial, ref_of(mark)))}


def observe(session_rows: Iterable[Row]) -> Observation | None:
    """Combine the rows of one session. Their order does not matter, and neither do duplicates."""
    rows = list(session_rows)
    if not (own := [row for row in rows if row.branch == PERSONAL]):
        return _observed(rows)
    shared = _observed([row for row in rows if row.branch != PERSONAL])
    twins = {row.serial for row in own if isinstance(row, MarkRow)}
    marks = [row for row in rows if isinstance(row, MarkRow) and row.serial not in twins]
    if not shared or not (personal := _observed([*own, *marks])):
        return shared
    return Observation(
        shared.row, {**shared.flags, **personal.flags}, shared.amendments, personal.row.results
    )


def _observed(rows: list[Row]) -> Observation | None:
    counted = [row for row in rows if isinstance(row, SessionRow)]
    if not counted:
        return None
    if len(rows) == 1:
        return Observation(counted[0], dict(map(_unamended, counted[0].results)), ())
    winner = max(counted, key=lambda row: (row.rank, row.branch == UNNAMED, ref_of(row)))
    marks = standing_marks(rows)
    disables = {ref_of(row): row for row in rows if isinstance(row, DisableRow)}.values()
    disabled = {trial_key(row.entry, row.version, row.round) for row in disables}
    flags = {result.trial: flags_of(result, marks, result.trial in disabled) for result in winner.results}
    return Observation(winner, flags, (*marks.values(), *disables))


@lru_cache(maxsize=10_000)
def _unamended(result: EntryResult) -> tuple[str, int]:
    """Return a result's trial and flags.

    This is cached, because a new ledger reads millions of similar results.
    """
    return result.trial, flags_of(result, {})


_FACTS = tuple(map(int, Flag))


def flags_of(result: EntryResult, marks: Mapping[int, MarkRow], disabled: bool = False) -> int:
    recurred = any(index not in marks for index in result.recurrence) or any(
        mark.bears_on(result) for mark in marks.values()
    )
    # In the order of Flag's members.
    facts = (
        result.loaded,
        result.hit,
        recurred or result.broken,  # a mark cannot undo a broken expectation
        result.harm or disabled,
        disabled,
        result.withheld,
        result.exported,
        result.motivating,
        result.guarded,
        result.opened,
        result.broken,
    )
    return sum(bit for bit, fact in zip(_FACTS, facts, strict=True) if fact)
