import json
from itertools import permutations

import pytest
from msgspec.structs import replace

from rematch_git.base.hashes import short_hash
from rematch_git.entries.counters import Counters, Flag, Tally
from rematch_git.entries.rows import (
    DisableRow,
    EntryResult,
    EvidenceRow,
    MarkRow,
    SessionRow,
    decode_row,
    flags_of,
    line_of,
    observe,
    ref_of,
    session_of,
)
from rematch_git.shipped_files import SCHEMA
from tests.docs.row_schema import history_schema, row_schema
from tests.entries.builders import START, outcomes

HEAD = {"format": 1, "session": "abc", "at": START, "branch": "main"}
VERSION = "12345678"
TRIAL = f"a@{VERSION}"


def row(events=4, labels="embedded", tokens=0, **result):
    results = (EntryResult("a", VERSION, **{"loaded": True, "hit": True, **result}),)
    sizes = {"events": events, "inputs": 2, "turns": 2, "tokens": tokens}
    return SessionRow(**HEAD, **sizes, host="pi", family="gpt", labels=labels, results=results)


def mark(index, redirect=True, serial=0, entries=None):
    return MarkRow(**HEAD, input=index, redirect=redirect, serial=serial, entries=entries)


def flags(*rows):
    """Whatever their order, and however often each is repeated."""
    [found] = {observe(order * 2).flags[TRIAL] for order in permutations(rows)}
    return Flag(found)


def test_the_row_with_most_events_wins_then_the_better_labels_then_the_hash():
    assert observe([row(4, "model"), row(5)]).row == row(5)
    assert observe([row(4, "model"), row(4)]).row == row(4, "model")
    equals = [row(tokens=tokens) for tokens in range(4)]
    assert {observe(order).row for order in permutations(equals)} == {max(equals, key=ref_of)}


def test_a_resumed_session_is_one_session():
    assert flags(row(4), row(9, recurrence=(1, 2))) == Flag.MATCHED | Flag.RECURRENCE


def test_marks_alone_are_no_counted_session():
    assert observe([mark(1), EvidenceRow(**HEAD, entry="a")]) is None


def test_a_mark_beats_any_classifier():
    assert Flag.RECURRENCE in flags(row(labels="model"), mark(1))
    assert Flag.RECURRENCE in flags(row(), mark(1, entries=("a",)))
    assert Flag.RECURRENCE not in flags(row(recurrence=(1,)), mark(1, entries=("b",)))


def test_an_unmark_denies_only_its_own_input():
    assert Flag.RECURRENCE not in flags(row(recurrence=(1,)), mark(1, False))
    assert Flag.RECURRENCE in flags(row(recurrence=(1, 2)), mark(1, False))


def test_the_last_mark_on_an_input_stands():
    assert Flag.RECURRENCE not in flags(row(), mark(1), mark(1, False, 1))
    assert Flag.RECURRENCE in flags(row(), mark(1), mark(1, False, 1), mark(1, True, 2))


def test_a_disable_is_harm_for_its_own_version_and_round():
    disable = DisableRow(**HEAD, entry="a", version=VERSION)
    assert flags(row(), disable) == Flag.MATCHED | Flag.HARM | Flag.DISABLED
    assert flags(row(), DisableRow(**HEAD, entry="a", version=VERSION, round=2)) == Flag.MATCHED
    assert flags(row(), DisableRow(**HEAD, entry="a", version="87654321")) == Flag.MATCHED
    assert observe([row(), disable]).refs == [ref_of(row()), ref_of(disable)]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *((name, True) for name in ("loaded", "hit", "withheld", "exported", "motivating", "opened")),
        ("recurrence", (0,)),
        ("harm", ("cluster", "interrupt")),
        ("guarded", 3),
    ],
)
def test_each_fact_sets_the_flag_of_its_name(field, value):
    assert flags_of(EntryResult("a", VERSION, **{field: value}), {}) == Flag[field.upper()]


@pytest.mark.parametrize("original", [row(harm=("cluster",)), mark(1), EvidenceRow(**HEAD, entry="a")])
def test_a_row_reads_back_from_its_line(original):
    assert decode_row(line_of(original)) == original
    assert session_of(ref_of(original)) == "abc"


def test_a_broken_expectation_is_a_recurrence_whatever_the_marks_say():
    assert (
        flags(row(broken=2, recurrence=(1,)), mark(1, False)) == Flag.MATCHED | Flag.RECURRENCE | Flag.BROKEN
    )


def test_only_a_row_that_uses_a_newer_key_has_format_2():
    assert decode_row(line_of(row(broken=1))).format == 2
    assert decode_row(line_of(replace(row(broken=0, guarded=1), format=2))).format == 1


@pytest.mark.parametrize("change", [lambda f: dict(reversed(f.items())), lambda f: f | {"later": "a, b: c"}])
def test_a_reference_hashes_the_stored_line_however_it_is_spaced(change):
    fields = change(json.loads(line_of(row())))
    line = json.dumps(fields, separators=(",", ":")).encode()
    spaced = decode_row(f" {json.dumps(fields)}\r".encode())
    assert (line_of(spaced), ref_of(spaced)) == (line, f"abc-{short_hash(line, 8)}")


def test_a_changed_copy_of_a_stored_row_has_a_line_of_its_own():
    assert line_of(replace(decode_row(line_of(row(4))), events=5)) == line_of(row(5))


def test_the_shipped_schema_describes_these_classes():
    assert (SCHEMA / "row.json").read_text(encoding="utf-8") == row_schema(), "run `make docs`"
    assert (SCHEMA / "history.json").read_text(encoding="utf-8") == history_schema(), "run `make docs`"


def test_counters_rise_only_in_matched_sessions():
    tally = Tally.of(outcomes("crhbd.pRH"))
    assert tally.counters == Counters(matched=5, recurrence=2, harm=3)
    assert tally.missed == 0
    assert Tally({int(Flag.LOADED | Flag.RECURRENCE): 2}).missed == 2
