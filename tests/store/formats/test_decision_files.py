from dataclasses import replace
from datetime import UTC, datetime

import pytest

from rematch_git.base.problems import BadFile
from rematch_git.entries.counters import Counters
from rematch_git.entries.decision import Decision, Status, Stratum
from rematch_git.sessions.predicate import Trigger
from rematch_git.store.formats.decision_files import decision_bytes, decision_name, parse_decision

PATH = "entries/use-pnpm/a.yaml"
KEEP = Decision(
    "use-pnpm",
    Status.KEPT,
    "Add packages with pnpm.",
    "4 matched sessions, no recurrence, no harm",
    "8c1d07e2",
    1,
    datetime(2026, 12, 5, 16, 2, 11, tzinfo=UTC),
    "table",
    Counters(4, 0, 0),
    tuple(f"{n}f00ba4c0ffee123-0a1b2c3d" for n in range(4)),
)
ADMISSION = replace(
    KEEP,
    status=Status.PROVISIONAL,
    counters=Counters(),
    rows=(),
    trigger=Trigger(("install",), ("**/*.json",)),
    redirect_class="wrong-manager",
    cues=("npm",),
    baseline=frozenset({"00000001", "1e100000"}),
    without=(Stratum(1, 5, 2, 0),),
)


def test_a_decision_is_always_written_and_named_the_same(file_regression):
    files = [f"# {decision_name(d)}\n{decision_bytes(d).decode()}" for d in (ADMISSION, KEEP)]
    file_regression.check("---\n".join(files), extension=".yaml")


@pytest.mark.parametrize("decision", [KEEP, ADMISSION])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_decision_reads_back_from_any_checkout(decision, line_end):
    assert parse_decision(decision_bytes(decision).replace(b"\n", line_end), PATH) == decision


@pytest.mark.parametrize("version", ["00123456", "1234e567"])
def test_a_version_that_looks_like_a_number_is_read_with_or_without_quotes(version):
    data = decision_bytes(replace(KEEP, version=version))
    assert {parse_decision(form, PATH).version for form in (data, data.replace(b'"', b""))} == {version}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"provisional", b"verified", "status must be provisional or kept"),
        (b"2026-12-05", b"2026-13-05", "at must be a time"),
        (b"8c1d07e2", b"latest", "version must be like 8c1d07e2"),
        (b"round: 1", b"round: 0", "at least 1"),
        (b"format: 1", b"format: 7", "format 7"),
        (b"sessions: 5", b"sessions: 1", "more bad sessions than sessions"),
    ],
)
def test_a_bad_decision_names_its_cause(old, new, cause):
    with pytest.raises(BadFile, match=cause):
        parse_decision(decision_bytes(ADMISSION).replace(old, new), PATH)


def test_an_entry_filed_in_a_subfolder_is_told_where_it_belongs():
    with pytest.raises(BadFile, match="move this file up"):
        parse_decision(b"text: Use pnpm.\ndomain: web\n", "entries/web/use-pnpm.yaml")
